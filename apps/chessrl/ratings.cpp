#include "ratings.hpp"

#include "signals.hpp"

namespace chessrl::cli {

std::vector<RatedPlayer> rate_with_progress(const GameEntry& game, std::span<const PlayerSpec> players,
                                            RatingOptions options, const GameLog* log) {
    ProgressLine progress;
    int games = 0;
    options.match.stop = &StopOnSignal::flag();
    options.match.on_warning = [&](const std::string& warning) { progress.note("warning: " + warning); };
    options.match.on_game = [&](const MatchGame& played, const MatchResult&) {
        if (log != nullptr) log->append(played.record);
        ++games;
        if (progress.due()) progress.show(fmt::format("Rating: {} games", games));
    };
    return rate(game, players, options);
}

Json rating_json(const RatedPlayer& row, std::span<const RatedPlayer> table) {
    Json tied = Json::array();
    for (const std::size_t other : row.tied_with) tied.push_back(table[other].name);
    return {{"name", row.name},
            {"elo", number_or_null(row.elo)},
            {"elo_low", number_or_null(row.elo_low)},
            {"elo_high", number_or_null(row.elo_high)},
            {"games", row.games},
            {"limits", limits_text(row.limits)},
            {"best_rank", row.best_rank},
            {"worst_rank", row.worst_rank},
            {"tied_with", tied}};
}

std::string limits_text(const Limits& limits) {
    std::vector<std::string> parts;
    if (limits.nodes > 0) parts.push_back(fmt::format("{} nodes", limits.nodes));
    if (limits.movetime > 0) parts.push_back(fmt::format("{} ms", limits.movetime));
    if (limits.depth > 0) parts.push_back(fmt::format("{} plies", limits.depth));
    return join(parts, " and ");
}

std::string ratings_text(std::vector<RatedPlayer> table) {
    std::ranges::sort(table, {}, [](const RatedPlayer& row) { return std::pair(-row.rough_elo, row.name); });
    std::size_t width = 6;
    for (const RatedPlayer& row : table) width = std::max(width, row.name.size());
    std::string text = fmt::format(
        "Rank        {:<{}}  A move has  Games  Elo above random play, with its 95% interval", "Player", width);
    for (const RatedPlayer& row : table) {
        const std::string rank = row.tied_with.empty() ? std::to_string(row.best_rank)
                                                       : fmt::format("{}-{} tied", row.best_rank, row.worst_rank);
        text += fmt::format("\n{:<10}  {:<{}}  {:<10}  {:5}  {}", rank, one_line(row.name), width,
                            limits_text(row.limits), row.games, elo_text(row.elo, row.elo_low, row.elo_high));
    }
    return text;
}

}  // namespace chessrl::cli
