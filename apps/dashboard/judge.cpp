#include "judge.hpp"

#include <iostream>

#include "archive.hpp"
#include "rating_log.hpp"

namespace chessrl::dashboard {
namespace {

constexpr double seconds_a_call = 0.4;

Json rating_json(const RatedPlayer& rating) {
    const auto end = [](std::optional<double> figure) { return figure ? Json(*figure) : Json(); };
    return {
        {"games", rating.games},         {"nodes", rating.limits.nodes}, {"elo", rating.elo.value_or(rating.rough_elo)},
        {"low", end(rating.elo_low)},    {"high", end(rating.elo_high)}, {"bestRank", rating.best_rank},
        {"worstRank", rating.worst_rank}};
}

}  // namespace

std::pair<std::vector<RatedPlayer>, bool> Judge::play_on(std::span<const Model> models, int pairs) {
    std::vector<PlayerSpec> players;
    for (const Model& model : models) players.push_back(rated_player(model, "model"));
    if (players.empty()) fail("name a run to rate");

    const std::scoped_lock lock(mutex_);
    if (!kept_) {
        const std::filesystem::path file = runs_ / KeptGames::usual_name;
        const bool may_write = std::filesystem::is_directory(runs_) && !std::filesystem::is_symlink(file);
        kept_ = std::make_shared<KeptGames>(may_write ? file : "");
    }
    Ratings ratings(find_game(models[0].game), players, {{.pairs = pairs, .threads = 1, .stop = &stop_}, kept_, 2});
    bool complete = false;
    for (const Stopwatch watch; !complete && watch.seconds() < seconds_a_call;) complete = !ratings.play_next();
    return {ratings.table(), complete};
}

Json Judge::rate(const Model& model, const std::filesystem::path& folder) {
    const auto [table, complete] = play_on({&model, 1}, rating_pairs);
    try {
        const std::uint64_t step = recipe_of(model).steps;
        const std::scoped_lock lock(mutex_);
        if (complete) log_rating(folder, step, seconds_at(folder, step), table[0], sha256(model));
    } catch (const Error& error) {
        std::cerr << fmt::format("warning: a rating is not stored: {}\n", error.what());
    }
    return {{"complete", complete}, {"rating", table[0].games > 0 ? rating_json(table[0]) : Json()}};
}

Json Judge::rank(std::span<const Model> models) {
    const auto [table, complete] = play_on(models, 2 * rating_pairs);
    Json ratings = Json::array();
    for (const RatedPlayer& rating : table) ratings.push_back(rating_json(rating));
    return {{"complete", complete}, {"ratings", ratings}};
}

Json Judge::match(const Model& first, const Model& second) {
    constexpr std::size_t most_matches = 10'000;
    if (first.game != second.game) fail("one model plays {}, and the other {}", first.game, second.game);
    const std::array players{rated_player(first, "first"), rated_player(second, "second")};
    MatchOptions options{.pairs = 1,
                         .threads = 1,
                         .stop = &stop_,
                         .own_allowances = {Allowance{rated_limits(players[0])}, Allowance{rated_limits(players[1])}},
                         .hash_bytes = hash_bytes_for(RatingOptions::usual_nodes)};
    const std::string key = sha256(first) + sha256(second);

    const std::scoped_lock lock(mutex_);
    // Forgetting costs only time, since the same games would be played again.
    if (matches_.size() >= most_matches && !matches_.contains(key)) matches_.clear();
    MatchResult& result = matches_[key];
    for (const Stopwatch watch; result.games() < 2 * match_pairs && watch.seconds() < seconds_a_call;) {
        options.seed = result.games();
        result += find_game(first.game).match(players[0], players[1], options);
    }
    return {{"complete", result.games() == 2 * match_pairs}, {"games", result.games()}, {"summary", result.summary()}};
}

}  // namespace chessrl::dashboard
