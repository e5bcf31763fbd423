#include <chessrl/match/ratings.hpp>

#include <numeric>
#include <thread>

namespace chessrl {
namespace {

/// Games between players that are further apart say little, and the model fits them less well.
constexpr double widest_useful_gap = 400;
constexpr int pairs_to_find_range = 6;

}  // namespace

Limits rated_limits(const PlayerSpec& player, const Limits& given) {
    if (!Allowance{given}.is_unlimited()) return given;
    const bool is_slow = player.way() == "mcts" || player.way() == "selective" || player.way() == "blended";
    return {.nodes = is_slow ? RatingOptions::usual_slow_nodes : RatingOptions::usual_nodes};
}

std::string elo_text(std::optional<double> elo, std::optional<double> low, std::optional<double> high, bool sign) {
    const auto whole = [&](double figure) {
        return fmt::format(fmt::runtime(sign ? "{:+}" : "{}"), std::lround(figure));
    };
    if (elo && low && high) return fmt::format("{} ({} to {})", whole(*elo), whole(*low), whole(*high));
    if (low) return whole(*low) + " or more";
    return high ? whole(*high) + " or less" : "unknown";
}

Ratings::Ratings(const GameEntry& game, std::span<const PlayerSpec> players, const RatingOptions& options)
    : options_(options),
      scale_(game, *options.kept,
             {.threads = options.match.threads,
              .on_game = options.match.on_game,
              .on_warning = options.match.on_warning,
              .stop = options.match.stop,
              .annotate = options.match.annotate}),
      players_(players.size()) {
    if (players.empty() || players.size() > max_round_robin_players)
        fail("a rating has from 1 to {} players, not {}", max_round_robin_players, players.size());
    members_.push_back({scale_.level(0), 0});
    std::map<std::string, std::size_t> copies;
    for (const PlayerSpec& player : players) {
        game.check_player(player);
        members_.push_back({scale_.entrant(player, rated_limits(player, options.match.limits), options.match.seed,
                                           copies[player.identity()]++),
                            scale_.elo()[scale_.elo().size() / 2]});
    }
    fit();
}

const Entrant& Ratings::entrant_of(Opponent opponent) {
    return opponent.member > 0 ? members_[opponent.member].entrant : scale_.level(opponent.level);
}

std::vector<Ratings::Opponent> Ratings::opponents() const {
    std::vector<Opponent> all;
    for (std::size_t level = 0; level < scale_.elo().size(); ++level) all.push_back({0, level});
    for (std::size_t member = 1; member < members_.size(); ++member) all.push_back({member});
    return all;
}

double Ratings::elo_of(Opponent opponent) const {
    return opponent.member > 0 ? members_[opponent.member].elo : scale_.elo()[opponent.level];
}

void Ratings::fit() {
    pairings_.clear();
    std::vector<double> guesses;
    for (std::size_t member = 0; member < members_.size(); ++member) {
        guesses.push_back(members_[member].elo);
        for (const Opponent opponent : opponents()) {
            if (opponent.member >= member) break;
            const MatchResult result = scale_.between(members_[member].entrant, entrant_of(opponent));
            if (result.pairs_played() > 0)
                pairings_.push_back({member, opponent.member, result, opponent.member == 0 ? elo_of(opponent) : 0});
        }
    }
    fitted_.emplace(guesses, pairings_);
    for (std::size_t member = 0; member < members_.size(); ++member) members_[member].elo = fitted_->elo[member];
}

int Ratings::pairs_of(std::size_t member) const {
    int pairs = 0;
    for (const Pairing& pairing : pairings_)
        pairs += pairing.first == member || pairing.second == member ? pairing.result.pairs_played() : 0;
    return pairs;
}

bool Ratings::is_settled(std::size_t a, std::size_t b) const {
    return std::abs(members_[a].elo - members_[b].elo) > normal_quantile * std::sqrt(fitted_->variance_of_gap(a, b));
}

std::vector<std::pair<std::size_t, std::size_t>> Ratings::doubts() const {
    const auto margin = [&](std::size_t a, std::size_t b) {
        return normal_quantile * std::sqrt(fitted_->variance_of_gap(a, b));
    };
    std::vector<std::size_t> order(players_);
    std::iota(order.begin(), order.end(), 1);
    std::ranges::sort(order, {}, [&](std::size_t member) { return std::pair(members_[member].elo, member); });
    std::vector<std::pair<std::size_t, std::size_t>> found;
    for (std::size_t place = 0; place < order.size(); ++place) {
        const std::size_t player = order[place];
        if (margin(player, 0) > wanted_margin) found.emplace_back(player, 0);
        if (place > 0 && !is_settled(player, order[place - 1]) && margin(player, order[place - 1]) > least_gap)
            found.emplace_back(player, order[place - 1]);
    }
    return found;
}

Ratings::Opponent Ratings::nearest_level(double elo) const {
    const auto nearest =
        std::ranges::min_element(scale_.elo(), {}, [&](double level) { return std::abs(level - elo); });
    return {0, static_cast<std::size_t>(nearest - scale_.elo().begin())};
}

bool Ratings::bridge_a_gap() {
    for (std::size_t upper = 1; upper < members_.size(); ++upper) {
        Member& member = members_[upper];
        if (member.has_weaker_copy || member.handicap == 9 || !member.entrant.player.model()) continue;
        Opponent below = nearest_level(member.elo);
        for (const Opponent other : opponents()) {
            if (elo_of(other) < member.elo && elo_of(other) > elo_of(below)) below = other;
        }
        if (member.elo - elo_of(below) <= widest_useful_gap) continue;

        member.has_weaker_copy = true;
        const int handicap = member.handicap + 1;
        PlayerSpec weaker = member.entrant.player;
        weaker.hold_to({0, static_cast<float>(handicap) / 10});
        weaker.rename(fmt::format("{} with a handicap", members_[upper].handicap == 0 ? weaker.name() : "a copy"));
        members_.push_back({scale_.entrant(weaker, member.entrant.limits, options_.match.seed, upper),
                            (member.elo + elo_of(below)) / 2, handicap});
        fit();
        for (const Opponent opponent : {Opponent{upper}, below}) {
            if (scale_.between(members_.back().entrant, entrant_of(opponent)).pairs_played() == 0)
                play(members_.size() - 1, opponent, pairs_to_find_range);
        }
        return true;
    }
    return false;
}

/// A match is one more measurement of a gap. What it takes from the variance of each doubt follows from the
/// covariances, as in a Kalman filter.
bool Ratings::play_most_telling_match() {
    const auto in_doubt = doubts();
    const auto& covariance = fitted_->covariance;
    const int pairs = std::min(options_.pairs_at_once, options_.match.pairs);
    double most = 0;
    std::pair<std::size_t, Opponent> best;
    for (std::size_t a = 1; a < members_.size(); ++a) {
        for (const Opponent opponent : opponents()) {
            const std::size_t b = opponent.member;
            if (b >= a) break;
            const double information = 2 * pairs * RoughStandings::information(members_[a].elo - elo_of(opponent));
            double gain = 0;
            for (const auto& [p, q] : in_doubt) {
                const double shared = covariance[p][a] - covariance[p][b] - covariance[q][a] + covariance[q][b];
                gain += shared * shared * information / (1 + information * fitted_->variance_of_gap(a, b));
            }
            // A level's Elo has an error too, so the games are spread over those nearby.
            if (b == 0) gain /= 1 + scale_.between(members_[a].entrant, entrant_of(opponent)).pairs_played() / 400.0;
            if (gain > most) std::tie(most, best) = std::pair(gain, std::pair(a, opponent));
        }
    }
    if (most > 0) play(best.first, best.second, pairs);
    return most > 0;
}

void Ratings::play(std::size_t member, Opponent opponent, int pairs) try {
    scale_.play(members_[member].entrant, entrant_of(opponent), pairs);
    fit();
} catch (const Interrupted&) {
    fit();
    throw;
}

bool Ratings::play_next() {
    // Each player first finds its range, two pairs at a time, and the scale grows to meet it.
    for (std::size_t player = 1; player <= players_; ++player) {
        if (scale_.can_grow() && members_[player].elo > std::ranges::max(scale_.elo()) + widest_useful_gap / 4) {
            scale_.grow(2 * options_.pairs_at_once);
            fit();
            return true;
        }
    }
    std::size_t least_played = 1;
    for (std::size_t player = 2; player <= players_; ++player)
        least_played = pairs_of(player) < pairs_of(least_played) ? player : least_played;
    if (pairs_of(least_played) < std::min(pairs_to_find_range, options_.match.pairs)) {
        play(least_played, nearest_level(members_[least_played].elo), 2);
        return true;
    }
    std::int64_t spent = 0;
    for (const Pairing& pairing : pairings_) spent += pairing.result.pairs_played();
    if (!scale_.can_grow() && bridge_a_gap()) return true;
    return std::cmp_less(spent, players_ * options_.match.pairs) && play_most_telling_match();
}

std::vector<RatedPlayer> Ratings::table() const {
    const std::vector<Standing> exact = standings(members_.size(), pairings_);
    // A fit starts from the one before, so its last digits depend on which games were kept from an earlier rating.
    const auto rounded = [](double figure) { return std::round(100 * figure) / 100; };
    std::vector<RatedPlayer> rows;
    for (std::size_t player = 1; player <= players_; ++player) {
        const auto& [total, elo, low, high] = exact[player];
        const Member& member = members_[player];
        RatedPlayer& row = rows.emplace_back(RatedPlayer{
            member.entrant.player.name(), member.entrant.limits, total.games(), elo, low, high, rounded(member.elo),
            rounded(normal_quantile * std::sqrt(fitted_->variance_of_gap(player, 0)))});
        for (std::size_t other = 1; other <= players_; ++other) {
            if (other == player) continue;
            if (!is_settled(player, other)) {
                row.tied_with.push_back(other - 1);
            } else if (members_[other].elo > member.elo) {
                ++row.best_rank;
            }
        }
        row.worst_rank = row.best_rank + row.tied_with.size();
    }
    return rows;
}

std::vector<RatedPlayer> rate(const GameEntry& game, std::span<const PlayerSpec> players, RatingOptions options) {
    // A game can take long, so a thread ends it when the time is up.
    std::atomic<bool> is_over = false;
    std::jthread timer;
    if (options.seconds) {
        timer = std::jthread(
            [&is_over, stop = options.match.stop, seconds = *options.seconds](const std::stop_token& done) {
                for (const Stopwatch watch;
                     watch.seconds() < seconds && (stop == nullptr || !*stop) && !done.stop_requested();)
                    std::this_thread::sleep_for(std::chrono::milliseconds(2));
                is_over = true;
            });
        options.match.stop = &is_over;
    }
    Ratings ratings(game, players, options);
    try {
        while (ratings.play_next()) continue;
    } catch (const Interrupted&) {
        return ratings.table();
    }
    return ratings.table();
}

}  // namespace chessrl
