#include <chessrl/core/error.hpp>
#include <chessrl/core/random.hpp>
#include <chessrl/match/round_robin.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace chessrl {
namespace {

using Matrix = std::vector<std::vector<double>>;

constexpr double elo_per_logit = 400 / std::numbers::ln10;

/// By Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
Matrix inverse_of(Matrix matrix) {
    for (std::size_t k = 0; k < matrix.size(); ++k) {
        const double pivot = std::exchange(matrix[k][k], 1);
        for (double& entry : matrix[k]) entry /= pivot;
        for (std::size_t row = 0; row < matrix.size(); ++row) {
            if (row == k) continue;
            const double factor = std::exchange(matrix[row][k], 0);
            for (std::size_t column = 0; column < matrix.size(); ++column)
                matrix[row][column] -= factor * matrix[k][column];
        }
    }
    return matrix;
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

struct RatingFit {
    /// In logits. Player 0 has 0.
    std::vector<double> strengths;
    /// How each player's strength moves with each player's points.
    Matrix sensitivity;
};

/// By Newton's method. A match that no chain answers gets one made-up draw, which keeps the strengths finite.
RatingFit fit_ratings(std::span<const Pairing> pairings, const std::vector<std::vector<bool>>& chains) {
    const std::size_t players = chains.size();
    RatingFit fit{std::vector<double>(players), {}};
    double largest_step = 1;
    for (int round = 0; round < 200 && largest_step > 1e-9; ++round) {
        std::vector<double> surplus(players);
        Matrix information(players, std::vector<double>(players));
        for (const auto& [a, b, result] : pairings) {
            const double made_up = chains[a][b] && chains[b][a] ? 0 : 1;
            const double games = result.games() + made_up;
            const double expected = 1 / (1 + std::exp(fit.strengths[b] - fit.strengths[a]));
            const double extra_points = result.wins + (result.draws + made_up) / 2 - games * expected;
            const double weight = games * expected * (1 - expected);
            for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
                if (own == 0) continue;
                surplus[own] += own == a ? extra_points : -extra_points;
                information[own][own] += weight;
                if (other != 0) information[own][other] -= weight;
            }
        }
        information[0][0] = 1;
        fit.sensitivity = inverse_of(information);
        fit.sensitivity[0][0] = 0;
        largest_step = 0;
        for (std::size_t player = 1; player < players; ++player) {
            const double step =
                std::inner_product(surplus.begin(), surplus.end(), fit.sensitivity[player].begin(), 0.0);
            fit.strengths[player] += std::clamp(step, -1.0, 1.0);
            largest_step = std::max(largest_step, std::abs(step));
        }
    }
    return fit;
}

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
    const auto chains = chains_of_points(players, pairings);
    const RatingFit fit = fit_ratings(pairings, chains);
    std::vector<Standing> table(players);
    std::vector<double> variances(players);
    for (const auto& [first, second, result] : pairings) {
        table[first].total += result;
        table[second].total += from_the_other_side(result);
        // There are half as many pairs as games, and a pair's points are twice its score.
        const double variance_of_points = 2 * result.games() * result.pair_variance();
        for (std::size_t player = 0; player < players; ++player) {
            const double effect = fit.sensitivity[player][first] - fit.sensitivity[player][second];
            variances[player] += effect * effect * variance_of_points;
        }
    }
    for (std::size_t player = 0; player < players; ++player) {
        const double elo = elo_per_logit * fit.strengths[player];
        const double margin = 1.959964 * elo_per_logit * std::sqrt(variances[player]);
        if (chains[player][0]) table[player].elo_low = elo - margin;
        if (chains[0][player]) table[player].elo_high = elo + margin;
        if (chains[player][0] && chains[0][player]) table[player].elo = elo;
    }
    return table;
}

}  // namespace chessrl
