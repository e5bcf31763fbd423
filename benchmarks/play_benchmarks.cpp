#include <benchmark/benchmark.h>

#include <chessrl/learn/programmed/detail/programmed_learner.hpp>
#include <chessrl/learn/vector_env.hpp>
#include <chessrl/search/detail/afterstate_agent.hpp>

#include "afterstates.hpp"

namespace chessrl {
namespace {

/// Random games to their end by any rule, or to 200 plies.
void playout_plies(benchmark::State& state) {
    const chess::Position start;
    GameState<Chess> game;
    Random random(1);
    std::int64_t plies = 0;
    while (state.KeepRunning()) {
        game.reset(start);
        isa::run([&] {
            while (game.plies() < 200) {
                const auto move = Chess::random_move(game.position(), random);
                if (outcome_of<Chess>(game.position(), game.earlier(), move.has_value()).over()) break;
                game.play(*move);
            }
        });
        plies += game.plies();
    }
    state.SetItemsProcessed(plies);
}
BENCHMARK(playout_plies);

void vector_env_plies(benchmark::State& state) {
    VectorEnv<Chess> env(64);
    std::vector<std::uint32_t> choices(env.size());
    Random random(1);
    std::int64_t plies = 0;
    while (state.KeepRunning()) {
        for (std::size_t i = 0; i < env.size(); ++i) {
            choices[i] = static_cast<std::uint32_t>(random.below(env.legal_moves(i).size()));
            plies += env.done(i) ? 0 : 1;
        }
        env.step(choices);
    }
    state.SetItemsProcessed(plies);
}
BENCHMARK(vector_env_plies);

/// A whole decision: the legal moves, their afterstates, the network and the choice. Each position's time is its
/// median.
void v2_decisions(benchmark::State& state) {
    const auto agent = afterstate_agents<Draughts>(ProgrammedLearner<Draughts>({"v2"}).model())({});
    const auto games = decision_positions();
    std::vector<std::vector<double>> seconds(games.size());
    while (state.KeepRunningBatch(std::ssize(games))) {
        for (std::size_t i = 0; i < games.size(); ++i) {
            const Stopwatch watch;
            benchmark::DoNotOptimize(agent->choose({games[i]}).best());
            seconds[i].push_back(watch.seconds());
        }
    }
    std::vector<double> typical;
    for (std::vector<double>& times : seconds) {
        std::ranges::sort(times);
        typical.push_back(times[times.size() / 2]);
    }
    std::ranges::sort(typical);
    state.counters["median_seconds"] = typical[typical.size() / 2];
    state.counters["p95_seconds"] = typical[typical.size() * 95 / 100];
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(v2_decisions);

}  // namespace
}  // namespace chessrl
