#pragma once

#include <chessrl/match/detail/statistics.hpp>

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace chessrl {

/// The match between two players of a round robin, by their numbers. The result is the first one's.
struct Pairing {
    std::size_t first = 0;
    std::size_t second = 0;
    MatchResult result{};
    /// The Elo by which the second played above its own figure. So player 0 can stand for all opponents whose Elo is
    /// known.
    double second_above = 0;
};

/// A player's place in a round robin. Its Elo is counted from that of player 0.
struct Standing {
    /// All its games.
    MatchResult total{};
    /// None unless its interval has both ends.
    std::optional<double> elo{};
    /// The ends of the 95% interval. An end is missing where the games rule out no figure on that side.
    std::optional<double> elo_low{};
    std::optional<double> elo_high{};
};

inline constexpr std::size_t max_round_robin_players = 200;

/// Has each player meet each other. `play(first, second, seed)` plays one match, and each gets a seed of its own. With
/// a `gauntlet` above 0, that many players at the start of the list each meet all the rest, and no others meet.
std::vector<Pairing> round_robin(std::size_t players, std::uint64_t seed,
                                 const std::function<MatchResult(std::size_t, std::size_t, std::uint64_t)>& play,
                                 std::size_t gauntlet = 0);

/// The Elo figures that make the results likeliest, in the model of Bradley and Terry. Matches may be missing.
///
/// A player's interval holds each figure that its points do not rule out, by a score test with the other players'
/// figures fitted again. The variance comes from the pairs, so two players get the interval of their match.
std::vector<Standing> standings(std::size_t players, std::span<const Pairing> pairings);

/// A quicker fit of the same model, which also says how the players' errors go together. Each match counts half a drawn
/// game more, so all figures are finite.
struct RoughStandings {
    std::vector<double> elo;
    /// In Elo squared. It takes games as won or lost and as independent, so it errs on the large side.
    std::vector<std::vector<double>> covariance;

    /// `guesses` has a figure for each player to start from. One without games keeps it.
    RoughStandings(std::span<const double> guesses, std::span<const Pairing> pairings);

    [[nodiscard]] double variance_of_gap(std::size_t a, std::size_t b) const {
        return covariance[a][a] + covariance[b][b] - 2 * covariance[a][b];
    }
    /// What one game between players so far apart adds to the inverse of that variance.
    static double information(double gap);
};

}  // namespace chessrl
