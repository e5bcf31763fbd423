#include <benchmark/benchmark.h>

#include <chessrl/games/detail/perft.hpp>
#include <chessrl/search/searchers.hpp>

namespace chessrl {
namespace {

constexpr const char* kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

void perft_leaves(benchmark::State& state) {
    const chess::Position position = chess::parse_fen(kiwipete);
    std::int64_t leaves = 0;
    while (state.KeepRunning()) leaves += static_cast<std::int64_t>(perft<Chess>(position, 4));
    state.SetItemsProcessed(leaves);
}
BENCHMARK(perft_leaves);

void search_nodes(benchmark::State& state) {
    const auto agent = model_searchers<Chess>(default_model())({.hash_bytes = 1 << 20});
    const GameState<Chess> game(chess::parse_fen(kiwipete));
    std::int64_t nodes = 0;
    while (state.KeepRunning()) {
        agent->new_game(0);
        nodes += static_cast<std::int64_t>(agent->choose({game, {.nodes = 200'000}}).nodes);
    }
    state.SetItemsProcessed(nodes);
}
BENCHMARK(search_nodes);

void incremental_evaluations(benchmark::State& state) {
    const GameState<Chess> game(chess::parse_fen(kiwipete));
    const auto moves = game.legal_moves();
    NnueEvaluator<Chess> evaluator(default_model());
    evaluator.reset(game.position());
    while (state.KeepRunningBatch(std::ssize(moves))) {
        benchmark::DoNotOptimize(isa::run([&] {
            int total = 0;
            for (const chess::Move move : moves) {
                evaluator.push(game.position(), move);
                total += evaluator.evaluate(game.position().after(move));
                evaluator.pop();
            }
            return total;
        }));
    }
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(incremental_evaluations);

}  // namespace
}  // namespace chessrl
