#include "judge.hpp"

#include <chessrl/learn/learner.hpp>

#include <iostream>

#include "archive.hpp"

namespace chessrl::dashboard {
namespace {

constexpr double seconds_a_call = 0.4;
constexpr std::uint64_t judge_seed = 1;

/// Forgetting costs only time, since the same games would be played again.
void keep_small(auto& results, std::size_t most, const std::string& wanted) {
    if (results.size() >= most && !results.contains(wanted)) results.clear();
}

Json rating_json(const std::optional<Rating>& rating, bool complete) {
    Json json{{"complete", complete}, {"rating", nullptr}};
    if (!rating) return json;
    json["rating"] = {{"games", rating->games},
                      {"elo", rating->elo},
                      {"low", rating->elo_low > -max_elo ? Json(rating->elo_low) : Json()},
                      {"high", rating->elo_high < max_elo ? Json(rating->elo_high) : Json()},
                      {"scores", rating->scores}};
    return json;
}

}  // namespace

Json Judge::rate(const Model& model, const std::filesystem::path& folder) {
    const std::string hash = sha256(model);
    const RatingLog log(folder, find_game(model.game));
    if (const auto stored = log.find(hash)) return rating_json(stored, true);

    const std::scoped_lock lock(mutex_);
    keep_small(gauntlets_, 16, hash);  // each holds its model
    Gauntlet& gauntlet = gauntlets_.try_emplace(hash, rated_player(model), judge_seed).first->second;
    for (const Stopwatch watch; gauntlet.rounds() < rating_rounds && watch.seconds() < seconds_a_call;)
        gauntlet.play_next(stop_);

    const std::optional<Rating>& rating = gauntlet.rating();
    const bool complete = gauntlet.rounds() == rating_rounds;
    try {
        const std::uint64_t step = recipe_of(model).steps;
        if (complete && rating && !log.find(hash)) log.add(step, seconds_at(folder, step), *rating, hash);
    } catch (const Error& error) {
        std::cerr << fmt::format("warning: a rating is not stored: {}\n", error.what());
    }
    const auto stored = complete ? log.find(hash) : std::nullopt;  // rounded, as later calls will give it
    return rating_json(stored ? stored : rating, complete);
}

Json Judge::match(const Model& first, const Model& second) {
    if (first.game != second.game) fail("one model plays {}, and the other {}", first.game, second.game);
    const std::array players{rated_player(first), rated_player(second)};
    const std::string key = sha256(first) + sha256(second);

    const std::scoped_lock lock(mutex_);
    keep_small(matches_, 10'000, key);
    MatchResult& result = matches_[key];
    for (const Stopwatch watch; result.games() < 2 * match_pairs && watch.seconds() < seconds_a_call;) {
        const auto pair = static_cast<std::uint64_t>(result.games() / 2);
        result += play_pair(players[0], players[1], Random(judge_seed, {pair}).next(), stop_);
    }
    return {{"complete", result.games() == 2 * match_pairs}, {"games", result.games()}, {"summary", result.summary()}};
}

}  // namespace chessrl::dashboard
