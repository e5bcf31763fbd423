#include <benchmark/benchmark.h>

#include <chessrl/core/threads.hpp>

#include "resnet_batch.hpp"

namespace chessrl {
namespace {

/// The folded 8 x 128 network, by batch and threads.
void resnet_inferences(benchmark::State& state) {
    const ResnetExample example(8, 128, state.range(0));
    const ConvNet network = example.network.folded();
    ThreadExecutor threads(static_cast<int>(state.range(1)));
    const auto backend = make_cpu_backend(active_simd(), &threads);
    PolicyInference inference(*backend);
    const auto run = [&] { inference.run(network, network.parameters(), example.examples.planes); };
    run();
    run();  // the arena has its final size
    while (state.KeepRunningBatch(state.range(0))) run();
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(resnet_inferences)->ArgsProduct({{1, 128}, {1, 2}})->UseRealTime();

}  // namespace
}  // namespace chessrl
