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

/// Solves a positive definite system for the right-hand sides in its further columns, which become the solutions.
void solve_in_place(Matrix& system) {
    const std::size_t size = system.size();
    const std::size_t width = system[0].size();
    for (std::size_t k = 0; k < size; ++k) {
        for (std::size_t row = k + 1; row < size; ++row) {
            const double factor = system[row][k] / system[k][k];
            if (factor == 0) continue;
            for (std::size_t column = k; column < width; ++column) system[row][column] -= factor * system[k][column];
        }
    }
    for (std::size_t k = size; k-- > 0;) {
        for (std::size_t side = size; side < width; ++side) {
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
    for (const auto& [first, second, result, above] : pairings) {
        if (result.wins + result.draws > 0) chains[first][second] = true;
        if (result.losses + result.draws > 0) chains[second][first] = true;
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
    /// The fit starts from the `guesses`, in Elo. Each match gets `added_draws` drawn games.
    RatingModel(std::span<const double> guesses, std::span<const Pairing> pairings, double added_draws = 0)
        : chains_(chains_of_points(guesses.size(), pairings)), added_draws_(added_draws) {
        for (const double elo : guesses) likeliest_.push_back(elo / elo_per_logit);
        std::ranges::copy_if(pairings, std::back_inserter(pairings_),
                             [](const Pairing& one) { return one.result.games() > 0; });
        fit(likeliest_, 0);
    }

    [[nodiscard]] double elo(std::size_t player) const { return elo_per_logit * likeliest_[player]; }

    /// The inverse of the information, in Elo squared.
    [[nodiscard]] Matrix covariance() const {
        const std::size_t players = likeliest_.size();
        Matrix system = equations(likeliest_, 0, players);
        for (std::size_t player = 0; player < players; ++player) {
            system[player][players] = 0;
            if (player > 0) system[player][players + player] = elo_per_logit * elo_per_logit;
        }
        solve_in_place(system);
        for (std::vector<double>& row : system) row.erase(row.begin(), row.begin() + std::ssize(system));
        return system;
    }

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
        const double opponent = strengths[pairing.second] + pairing.second_above / elo_per_logit;
        return 1 / (1 + std::exp(opponent - strengths[pairing.first]));
    }

    /// The equations of a step of Newton's method that leaves player 0 and `held` where they are. They have room for
    /// this many right-hand sides, and the first is the step's.
    [[nodiscard]] Matrix equations(const std::vector<double>& strengths, std::size_t held, std::size_t sides) const {
        const std::size_t players = strengths.size();
        Matrix system(players, std::vector<double>(players + sides));
        for (const Pairing& pairing : pairings_) {
            const auto& [a, b, result, above] = pairing;
            // A match that no chain answers gets a sliver of a draw, which keeps the strengths finite.
            const double made_up = std::max(added_draws_, chains_[a][b] && chains_[b][a] ? 0 : 1e-3);
            const double games = result.games() + made_up;
            const double expected = expected_score(strengths, pairing);
            const double surplus = result.wins + (result.draws + made_up) / 2 - games * expected;
            const double weight = games * expected * (1 - expected);
            for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
                if (own == 0 || own == held) continue;
                system[own][players] += own == a ? surplus : -surplus;
                system[own][own] += weight;
                system[own][other] -= weight;
            }
        }
        // A player without games would make the system singular.
        for (std::size_t player = 0; player < players; ++player) system[player][player] += 1e-9;
        system[0][0] = system[held][held] = 1;
        return system;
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
            system = equations(strengths, held, 2);
            system[held][follow_column] = 1;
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
    double added_draws_;
    std::vector<double> likeliest_;
};

}  // namespace

std::vector<Pairing> round_robin(std::size_t players, std::uint64_t seed,
                                 const std::function<MatchResult(std::size_t, std::size_t, std::uint64_t)>& play,
                                 std::size_t gauntlet) {
    if (players < 2 || players > max_round_robin_players)
        fail("a round robin has from 2 to {} players, not {}", max_round_robin_players, players);
    if (gauntlet >= players) fail("a gauntlet of {} needs more than {} players", gauntlet, players);
    std::vector<Pairing> pairings;
    for (std::size_t second = std::max<std::size_t>(gauntlet, 1); second < players; ++second) {
        for (std::size_t first = 0; first < (gauntlet > 0 ? gauntlet : second); ++first)
            pairings.push_back({first, second, play(first, second, Random(seed, {first, second}).next())});
    }
    return pairings;
}

std::vector<Standing> standings(std::size_t players, std::span<const Pairing> pairings) {
    std::vector<Standing> table(players);
    for (const auto& [first, second, result, above] : pairings) {
        table[first].total += result;
        table[second].total += result.reversed();
    }
    const RatingModel model(std::vector<double>(players), pairings);
    for (std::size_t player = 0; player < players; ++player) {
        Standing& standing = table[player];
        standing.elo_low = model.interval_end(player, -1);
        standing.elo_high = model.interval_end(player, 1);
        if (standing.elo_low && standing.elo_high) standing.elo = model.elo(player);
    }
    return table;
}

RoughStandings::RoughStandings(std::span<const double> guesses, std::span<const Pairing> pairings) {
    const RatingModel model(guesses, pairings, 0.5);
    for (std::size_t player = 0; player < guesses.size(); ++player) elo.push_back(model.elo(player));
    covariance = model.covariance();
}

double RoughStandings::information(double gap) {
    const double score = score_from_elo(gap);
    return score * (1 - score) / (elo_per_logit * elo_per_logit);
}

}  // namespace chessrl
