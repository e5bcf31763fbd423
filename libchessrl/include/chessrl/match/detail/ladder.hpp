#pragma once

#include <chessrl/match/detail/statistics.hpp>

#include <functional>
#include <map>
#include <optional>

namespace chessrl {

/// Opponents at even steps of a nominal Elo, by default those of Stockfish's `UCI_Elo`.
struct Ladder {
    int lowest = 1350;
    int highest = 2850;
    int step = 50;
};

struct LadderResult {
    struct Estimate {
        double rung;
        /// The ends of its 95% interval, which takes a point of the ladder as one Elo. Few games may give it no end.
        std::optional<double> low;
        std::optional<double> high;
    };

    /// By the rung that was played.
    std::map<int, MatchResult> rungs;

    /// Where the player would score 50%. Real rungs are unevenly spaced, so only those where it scored from 25% to 75%
    /// count. None if there is no such rung.
    [[nodiscard]] std::optional<Estimate> estimate() const;
};

/// Plays `pairs` pairs in short rounds, each against the rung that the results so far make the most even.
/// `play(rung, pairs)` gives a round's result, from openings that no earlier round had. One without games ends the
/// climb.
LadderResult climb(const std::function<MatchResult(int rung, int pairs)>& play, int pairs, const Ladder& ladder = {});

}  // namespace chessrl
