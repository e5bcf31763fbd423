#include <benchmark/benchmark.h>

#include <chessrl/core/threads.hpp>

#include "value_cnn_batch.hpp"

namespace chessrl {
namespace {

/// `work(example, n)` does the nth call. The argument is the threads.
void run_value_cnn(benchmark::State& state, const auto& work) {
    ThreadExecutor threads(static_cast<int>(state.range(0)));
    ValueCnnExample example;
    example.online.use_threads(&threads);
    std::size_t calls = 0;
    while (calls < 2) work(example, calls++);  // the arena gets its final size
    while (state.KeepRunning()) work(example, calls++);
    state.SetItemsProcessed(state.iterations());
}

void value_cnn_updates(benchmark::State& state) {
    run_value_cnn(state, [](ValueCnnExample& example, std::size_t n) {
        example.online.train_towards(example.positions[n % example.positions.size()], ValueCnnExample::target);
    });
}
BENCHMARK(value_cnn_updates)->Arg(1)->Arg(2)->UseRealTime();

void value_cnn_batches(benchmark::State& state) {
    run_value_cnn(state, [](ValueCnnExample& example, std::size_t /*n*/) { example.online.logits(example.positions); });
}
BENCHMARK(value_cnn_batches)->Arg(1)->Arg(2)->UseRealTime();

}  // namespace
}  // namespace chessrl
