#pragma once

#include <chessrl/core/threads.hpp>
#include <chessrl/data/detail/move_filter.hpp>
#include <chessrl/data/detail/puzzles.hpp>
#include <chessrl/data/record_files.hpp>
#include <chessrl/match/detail/players.hpp>
#include <chessrl/match/detail/statistics.hpp>

#include <map>

// Measures a player by known answers: the moves of recorded games, or puzzles.

namespace chessrl {

struct Hits {
    std::uint64_t tried = 0;
    std::uint64_t right = 0;

    [[nodiscard]] double share() const { return static_cast<double>(right) / static_cast<double>(tried); }

    /// Adds tries that may depend on each other, such as the moves of one game.
    void add_group(std::uint64_t group_tried, std::uint64_t group_right);
    /// The share's 95% interval, by Agresti and Coull. It takes the groups as independent, and counts their tries as
    /// fewer the more the groups differ (Korn and Graubard).
    [[nodiscard]] Interval interval() const;

private:
    std::uint64_t groups_ = 0;
    /// Sums over the groups.
    double tried_squared_ = 0;
    double right_squared_ = 0;
    double tried_times_right_ = 0;
};

/// What one side of a game, or one puzzle, adds to a score.
struct RatedHits {
    int rating = 0;
    std::uint64_t tried = 0;
    std::uint64_t right = 0;
};

struct Score {
    static constexpr int band_width = 200;

    Hits all;
    /// By the lowest rating of each band. What has no rating is in none.
    std::map<int, Hits> bands;

    /// Adds a game with both its sides, or a puzzle.
    void add(const std::array<RatedHits, 2>& sides);
};

struct ScoreOptions {
    /// For each move.
    Limits limits{.nodes = 5000};
    /// The most games or puzzles to read.
    std::uint64_t count = UINT64_MAX;
    std::uint64_t seed = 1;
    /// 0 for one on each core. Under a node or depth limit the result does not depend on it.
    int threads = 0;
    std::function<void(const Score&)> on_progress{};
    /// The moves of the games that count. Its band of ratings also chooses among puzzles.
    MoveFilter filter{};
};

namespace detail {

/// Takes tasks from `read()` until it gives none, and runs `test(agent, task)` on them in parallel, some at a time.
template <Game G, class Read, class Test>
Score score_tasks(const Player<G>& player, const ScoreOptions& options, Read read, Test test) {
    ThreadExecutor executor(options.threads);
    std::vector<std::unique_ptr<Agent<G>>> agents(executor.workers());
    Score score;
    std::vector<typename std::invoke_result_t<Read>::value_type> tasks;
    std::vector<std::array<RatedHits, 2>> results(32 * agents.size());
    for (std::uint64_t done = 0; done == 0 || tasks.size() == results.size(); done += results.size()) {
        tasks.clear();
        while (auto task = tasks.size() < results.size() && done + tasks.size() < options.count ? read() : std::nullopt)
            tasks.push_back(std::move(*task));
        executor.for_each(tasks.size(), [&](std::size_t index, int worker) {
            in_context("player " + quote(player.name), [&] {
                if (!agents[worker]) agents[worker] = player.make_agent({});
                agents[worker]->new_game(Random(options.seed, {done + index}).next());
                results[index] = test(*agents[worker], tasks[index]);
            });
        });
        for (const auto& result : std::span(results).first(tasks.size())) score.add(result);
        if (options.on_progress && score.all.tried > 0) options.on_progress(score);
    }
    return score;
}

}  // namespace detail

/// How often the player chooses the move that was played, over every position. Bands are by the mover's rating.
template <Game G>
Score score_games(const Player<G>& player, RecordFiles& files, const ScoreOptions& options = {}) {
    struct Task {
        GameState<G> game;
        std::array<int, 2> ratings;
        std::array<bool, 2> counted;
    };
    options.filter.validate();
    const auto read = [&]() -> std::optional<Task> {
        GameState<G> game;
        while (const RawRecord* record = files.next(game)) {
            const std::array counted = options.filter.sides(*record);
            if (counted[white] || counted[black])
                return Task{std::move(game), {record->rating(white), record->rating(black)}, counted};
        }
        return std::nullopt;
    };
    Score score = detail::score_tasks(player, options, read, [&](Agent<G>& agent, const Task& task) {
        std::array result{RatedHits{task.ratings[white]}, RatedHits{task.ratings[black]}};
        for (GameState<G> game(task.game.start()); const auto move : task.game.moves()) {
            if (task.counted[game.side_to_move()]) {
                RatedHits& hits = result[game.side_to_move()];
                ++hits.tried;
                hits.right += agent.choose({game, options.limits}).best() == move ? 1 : 0;
            }
            game.play(move);
        }
        return result;
    });
    if (score.all.tried == 0) {
        fail("there is no move to score{}: {} games were read and {} skipped",
             options.filter.keeps_all() ? "" : " with " + options.filter.description(), files.games(), files.skipped());
    }
    return score;
}

/// The share of the puzzles that the player solves. A line needs each of its moves, but any mate ends it as solved. A
/// mate in N with no line must be given within N moves, against a search that defends.
Score score_puzzles(const Player<Chess>& player, PuzzleReader& puzzles, const ScoreOptions& options = {});

}  // namespace chessrl
