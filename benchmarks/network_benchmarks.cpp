#include <benchmark/benchmark.h>

#include <chessrl/autodiff/optimizers.hpp>

#include "a2c_batch.hpp"

namespace chessrl {
namespace {

void a2c_training_samples(benchmark::State& state) {
    A2cExample example;
    Adam adam(example.weights);
    while (state.KeepRunningBatch(128)) {
        example.backward();
        adam.step(example.weights, example.gradients, 1e-6F);
    }
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(a2c_training_samples);

/// The three heads for one position, a different one each time.
void a2c_single_inferences(benchmark::State& state) {
    A2cExample example;
    std::vector<InputBatch> boards(128);
    for (std::size_t i = 0; i < boards.size(); ++i) {
        boards[i].sparse.append(example.batch.positions.sparse, i, i + 1);
        boards[i].signs = {example.batch.positions.signs[i]};
    }
    for (std::size_t i = 0; state.KeepRunning(); ++i) {
        example.graph.reset(example.weights);
        const Heads heads =
            example.network->forward(example.graph, boards[i % 128], {.policy = true, .value = ValueForm::reward});
        benchmark::DoNotOptimize(example.graph.item(heads.value));
    }
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(a2c_single_inferences);

void square_product_flops(benchmark::State& state) {
    const auto n = static_cast<std::size_t>(state.range(0));
    Parameters matrices;
    Random random(1);
    for (const char* name : {"a", "b", "c"}) matrices.randomise(matrices.add(name, {n, n}), 1, random);
    float* a = matrices.values().data();
    while (state.KeepRunning())
        cpu_backend().product({.m = n, .n = n, .k = n, .a = a, .b = a + n * n, .c = a + 2 * n * n});
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(2 * n * n * n));
}
BENCHMARK(square_product_flops)->Arg(128)->Arg(512)->Arg(1024);

/// Forward and backward through a 128-64 layer with two 64-64 heads, on a batch of 128. The loss reads one head.
void layer_steps(benchmark::State& state, bool fused, bool skip_dead_head) {
    Parameters parameters;
    Random random(1);
    const std::array layers{Layer(parameters, "trunk", 128, 64), Layer(parameters, "live", 64, 64),
                            Layer(parameters, "dead", 64, 64)};
    for (const Layer& layer : layers) layer.randomise(parameters, 1, 64, random);
    const std::vector<float> inputs = [&] {
        std::vector<float> values(128 * 128);
        for (float& value : values) value = random.uniform();
        return values;
    }();
    Buffer gradients = parameters.zeros();
    GradGraph graph;
    const auto apply = [&](const Var& x, const Layer& layer) {
        if (fused) return dense(x, layer, Activation::relu);
        const Var product = matmul(x, graph.parameter(layer.weight));
        return activate(add_bias(product, graph.parameter(layer.bias)), Activation::relu);
    };
    while (state.KeepRunning()) {
        graph.reset(parameters, &gradients);
        const Var trunk = apply(graph.constant(inputs, {128, 128}), layers[0]);
        const Var dead = apply(trunk, layers[2]);
        if (!skip_dead_head)
            graph.gradient(dead);  // a zero gradient makes backward visit it, as if nothing were skipped
        graph.backward(sum(apply(trunk, layers[1])));
    }
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK_CAPTURE(layer_steps, fused, true, true);
BENCHMARK_CAPTURE(layer_steps, unfused, false, true);
BENCHMARK_CAPTURE(layer_steps, unskipped, true, false);

}  // namespace
}  // namespace chessrl
