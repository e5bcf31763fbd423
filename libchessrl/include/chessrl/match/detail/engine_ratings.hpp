#pragma once

#include <chessrl/match/detail/ladder.hpp>
#include <chessrl/match/detail/player_spec.hpp>
#include <chessrl/match/match.hpp>

// Measures a chess player against known engines, for the command line and for Python. See docs/matches.md.

namespace chessrl {

/// Plays the rated player against an opponent. A result without games, as after Ctrl-C, ends the rating.
using RatedMatch = std::function<MatchResult(const PlayerSpec& opponent, const MatchOptions& options)>;

struct RungRating {
    /// The name and version of the Stockfish that is installed, and the rungs that it has.
    std::string opponent;
    Ladder ladder;
    LadderResult result;
};

/// Climbs the rungs of Stockfish's `UCI_Elo`, in the options' `pairs` in all.
RungRating rate_on_rungs(MatchOptions options, const RatedMatch& play);

struct EngineRating {
    /// Each engine's name and version with the result against it, the weakest first.
    std::vector<std::pair<std::string, MatchResult>> results;
    /// The engines that could not be started.
    std::vector<std::string> missing;
};

/// Plays each of the `reference_engines`, and tells `on_warning` of those that are missing. Throws if all are.
EngineRating rate_on_engines(const MatchOptions& options, const RatedMatch& play);

}  // namespace chessrl
