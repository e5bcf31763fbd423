#include <benchmark/benchmark.h>

#include <chessrl/core/threads.hpp>
#include <chessrl/models/detail/predictor.hpp>

#include "resnet_batch.hpp"

namespace chessrl {
namespace {

/// The folded 8 x 128 network, by batch and threads.
void resnet_inferences(benchmark::State& state) {
    const ResnetExample example(8, 128, state.range(0));
    const auto network = example.network->folded();
    ThreadExecutor threads(static_cast<int>(state.range(1)));
    const auto backend = make_cpu_backend(active_simd(), &threads);
    Inference inference(*backend);
    const auto run = [&] { inference.predict(*network, network->parameters(), example.examples.inputs); };
    run();
    run();  // the arena has its final size
    while (state.KeepRunningBatch(state.range(0))) run();
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(resnet_inferences)->ArgsProduct({{1, 128}, {1, 2}})->UseRealTime();

/// The gradient of 16 positions through 3 blocks of 48, as built in or as the same layers given as a graph.
void resnet_gradients(benchmark::State& state, bool as_graph) {
    ResnetExample example(3, 48, 16);
    if (as_graph) example.network = make_network(GameEncodings::of<Chess>(), {example.network->graph()}, Random(1));
    Buffer gradients = example.network->parameters().zeros();
    Buffer moments = example.network->statistics().zeros();
    GradGraph graph;
    while (state.KeepRunningBatch(16)) {
        graph.reset(example.network->parameters(), &gradients);
        const SupervisedLosses losses = supervised_losses(graph, *example.network, example.examples, &moments);
        graph.backward(losses.policy ? *losses.policy + losses.value : losses.value);
    }
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK_CAPTURE(resnet_gradients, built_in, false);
BENCHMARK_CAPTURE(resnet_gradients, as_graph, true);

}  // namespace
}  // namespace chessrl
