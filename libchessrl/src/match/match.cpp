#include <chessrl/match/match.hpp>

#include <map>

namespace chessrl::detail {

Limits match_limits(const MatchOptions& options) {
    if (options.pairs < 1 || options.pairs > MatchOptions::max_pairs) {
        fail("pairs must be from 1 to {}, not {}", MatchOptions::max_pairs, options.pairs);
    }
    if (options.random_starts && !options.openings.empty()) fail("give openings or random starts, not both");
    Limits limits = options.limits;
    const bool limited = limits.depth > 0 || limits.nodes > 0 || limits.soft_nodes > 0 || limits.movetime > 0;
    if (!limited && !options.time_control) limits.nodes = MatchOptions::default_nodes;
    return limits;
}

MatchResult run_pairs(const MatchOptions& options, Executor& executor,
                      const std::function<GamePair(int pair, int worker)>& play) {
    std::mutex mutex;
    std::map<int, GamePair> waiting;
    MatchResult result;
    executor.for_each(options.pairs, [&](std::size_t pair, int worker) {
        GamePair games = play(static_cast<int>(pair), worker);
        const std::scoped_lock lock(mutex);
        waiting.emplace(pair, std::move(games));
        while (const auto next = waiting.extract(result.games() / 2)) {
            const GamePair& done = next.mapped();
            result.add_pair(reward(done[0].verdict.outcome.result, white),
                            reward(done[1].verdict.outcome.result, black));
            for (const MatchGame& game : done) {
                if (options.on_warning && !game.warning.empty()) options.on_warning(game.warning);
                if (options.on_game) options.on_game(game, result);
            }
        }
    });
    return result;
}

}  // namespace chessrl::detail
