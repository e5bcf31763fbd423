#include <chessrl/core/detail/random.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/match/detail/round_robin.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace chessrl {
namespace {

using Matrix = std::vector<std::vector<double>>;

constexpr double elo_per_logit = 400 / std::numbers::ln10;

/// Solves a positive definite system for two right-hand sides, which are the last two columns and become the solutions.
void solve_in_place(Matrix& system) {
    const std::size_t size = system.size();
    for (std::size_t k = 0; k < size; ++k) {
        for (std::size_t row = k + 1; row < size; ++row) {
            const double factor = system[row][k] / system[k][k];
            for (std::size_t column = k; column < size + 2; ++column) system[row][column] -= factor * system[k][column];
        }
    }
    for (std::size_t k = size; k-- > 0;) {
        for (const std::size_t side : {size, size + 1}) {
            for (std::size_t later = k + 1; later < size; ++later)
                system[k][side] -= system[k][later] * system[later][side];
            system[k][side] /= system[k][k];
        }
    }
}

/// Entry [a][b] says whether a chain of players leads from a to b, each of which took a point or a half from the next.
/// Only then do the games limit how much stronger b is.
std::vector<std::vector<bool>> chains_of_points(std::size_t players, std::span<const Pairing> pairings) {
    std::vector chains(players, std::vector<bool>(players));
    for (const auto& [first, second, result] : pairings) {
        chains[first][second] = result.wins + result.draws > 0;
        chains[second][first] = result.losses + result.draws > 0;
    }
    for (std::size_t between = 0; between < players; ++between) {
        chains[between][between] = true;
        for (std::vector<bool>& from : chains) {
            for (std::size_t to = 0; from[between] && to < players; ++to) from[to] = from[to] || chains[between][to];
        }
    }
    return chains;
}

/// The model of Bradley and Terry for one set of results. Strengths are in logits, and player 0 has 0.
class RatingModel {
public:
    RatingModel(std::size_t players, std::span<const Pairing> pairings)
        : chains_(chains_of_points(players, pairings)), likeliest_(players) {
        std::ranges::copy_if(pairings, std::back_inserter(pairings_),
                             [](const Pairing& one) { return one.result.games() > 0; });
        fit(likeliest_, 0);
    }

    [[nodiscard]] double elo(std::size_t player) const { return elo_per_logit * likeliest_[player]; }

    /// The lower end of the player's interval for a `side` of -1, and the upper end for 1.
    [[nodiscard]] std::optional<double> interval_end(std::size_t player, int side) const {
        if (player == 0) return 0;
        if (!(side < 0 ? chains_[player][0] : chains_[0][player])) return std::nullopt;
        std::vector<double> strengths = likeliest_;
        const auto is_ruled_out = [&](double distance) {
            strengths[player] = likeliest_[player] + side * distance;
            return -side * surprise(strengths, player) > normal_quantile;
        };
        const double reach = max_elo / elo_per_logit + std::max(0.0, -side * likeliest_[player]);
        double inside = 0;
        double outside = 0.25;
        while (!is_ruled_out(outside)) {
            if (outside >= reach) return std::nullopt;
            inside = std::exchange(outside, std::min(2 * outside, reach));
        }
        while (elo_per_logit * (outside - inside) > 0.05) {
            const double middle = (inside + outside) / 2;
            (is_ruled_out(middle) ? outside : inside) = middle;
        }
        return elo_per_logit * (likeliest_[player] + side * (inside + outside) / 2);
    }

private:
    static double expected_score(const std::vector<double>& strengths, const Pairing& pairing) {
        return 1 / (1 + std::exp(strengths[pairing.second] - strengths[pairing.first]));
    }

    /// Makes the strengths likeliest by Newton's method, but for those of player 0 and of `held`. Returns how far each
    /// would follow if that of `held` rose by 1.
    std::vector<double> fit(std::vector<double>& strengths, std::size_t held) const {
        const std::size_t players = strengths.size();
        const std::size_t step_column = players;
        const std::size_t follow_column = players + 1;
        Matrix system;
        double largest_step = 1;
        for (std::size_t round = 0; round < 100 + 20 * players && largest_step > 1e-6; ++round) {
            system.assign(players, std::vector<double>(players + 2));
            for (const Pairing& pairing : pairings_) {
                const auto& [a, b, result] = pairing;
                // A match that no chain answers gets a sliver of a draw, which keeps the strengths finite.
                const double made_up = chains_[a][b] && chains_[b][a] ? 0 : 1e-3;
                const double games = result.games() + made_up;
                const double expected = expected_score(strengths, pairing);
                const double surplus = result.wins + (result.draws + made_up) / 2 - games * expected;
                const double weight = games * expected * (1 - expected);
                for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
                    if (own == 0 || own == held) continue;
                    system[own][step_column] += own == a ? surplus : -surplus;
                    system[own][own] += weight;
                    system[own][other] -= weight;
                }
            }
            // A player without games would make the system singular.
            for (std::size_t player = 0; player < players; ++player) system[player][player] += 1e-9;
            system[0][0] = system[held][held] = system[held][follow_column] = 1;
            solve_in_place(system);
            largest_step = 0;
            for (const std::vector<double>& row : system)
                largest_step = std::max(largest_step, std::abs(row[step_column]));
            // Far from the solution, a full step overshoots.
            for (std::size_t player = 0; player < players; ++player)
                strengths[player] += system[player][step_column] / std::max(largest_step, 1.0);
        }
        std::vector<double> follows;
        for (const std::vector<double>& row : system) follows.push_back(row[follow_column]);
        return follows;
    }

    /// By how many standard deviations the player's points exceed those that its strength predicts, with the other
    /// strengths fitted to it.
    double surprise(std::vector<double>& strengths, std::size_t player) const {
        const std::vector<double> follows = fit(strengths, player);
        double surplus = 0;
        double variance = 0;
        double padding = -HUGE_VAL;
        for (const Pairing& pairing : pairings_) {
            const MatchResult& result = pairing.result;
            const double effect = follows[pairing.first] - follows[pairing.second];
            const double pairs = result.games() / 2.0;
            surplus += effect * pairs * (result.score() - expected_score(strengths, pairing));
            variance += effect * effect * result.squares_about(expected_score(likeliest_, pairing));
            // A short or one-sided match widens its interval as a guard against luck. One such guard is enough.
            const double deviation = pairs * result.score_margin() / normal_quantile;
            const double guard = deviation * deviation - result.squares_about(result.score());
            padding = std::max(padding, effect * effect * guard);
        }
        return surplus / std::sqrt(variance + padding);
    }

    std::vector<Pairing> pairings_;
    std::vector<std::vector<bool>> chains_;
    std::vector<double> likeliest_;
};

MatchResult from_the_other_side(MatchResult result) {
    std::swap(result.wins, result.losses);
    std::ranges::reverse(result.pairs);
    std::ranges::reverse(result.forfeits);
    return result;
}

}  // namespace

std::vector<Pairing> round_robin(std::size_t players, std::uint64_t seed,
                                 const std::function<MatchResult(std::size_t, std::size_t, std::uint64_t)>& play) {
    if (players < 2 || players > max_round_robin_players)
        fail("a round robin has from 2 to {} players, not {}", max_round_robin_players, players);
    std::vector<Pairing> pairings;
    for (std::size_t second = 1; second < players; ++second) {
        for (std::size_t first = 0; first < second; ++first)
            pairings.push_back({first, second, play(first, second, Random(seed, {first, second}).next())});
    }
    return pairings;
}

std::vector<Standing> standings(std::size_t players, std::span<const Pairing> pairings) {
    std::vector<Standing> table(players);
    for (const auto& [first, second, result] : pairings) {
        table[first].total += result;
        table[second].total += from_the_other_side(result);
    }
    const RatingModel model(players, pairings);
    for (std::size_t player = 0; player < players; ++player) {
        Standing& standing = table[player];
        standing.elo_low = model.interval_end(player, -1);
        standing.elo_high = model.interval_end(player, 1);
        if (standing.elo_low && standing.elo_high) standing.elo = model.elo(player);
    }
    return table;
}

}  // namespace chessrl
