#include "autodiff/ops/boards.hpp"

namespace chessrl {
namespace {

/// Packs boards, unless the op that made them or an earlier reader has done so.
float* packed_input(PackedKernels& kernels, const Var& x) {
    GradGraph::PackedBoards& packed = x.graph->packed_boards(x);
    if (packed.channels != x.shape[3]) {
        packed = {x.graph->scratch(kernels.packed_size(x.shape[0], x.shape[3])), x.shape[3]};
        kernels.pack_boards(x.value, packed.memory, x.shape[0], x.shape[3]);
    }
    return packed.memory;
}

}  // namespace

Normalised convolve_normalised(const Var& x, const Var& w, const Var& scale, const Epilogue& epilogue) {
    require_boards("convolve_normalised", x);
    GradGraph* graph = x.graph;
    const Convolution sizes{x.shape[0], x.shape[3], scale.size()};
    const bool suits_the_kernels =
        x.shape[1] == board_side && x.shape[2] == board_side && w.shape == Shape{3, 3, sizes.inputs, sizes.outputs};
    PackedKernels* kernels = suits_the_kernels ? graph->backend().packed_kernels(sizes) : nullptr;
    if (kernels == nullptr) return batch_norm(convolve(x, w), scale, epilogue);

    graph->check("convolve_normalised", w);
    require_fit("convolve_normalised", scale.shape.rank() == 1, x, scale);
    const Shape shape{sizes.boards, board_side, board_side, sizes.outputs};
    const EpilogueOperands last("convolve_normalised", {.graph = graph, .shape = shape, .step = x.step}, epilogue);
    const bool trained = x.needs_gradient || w.needs_gradient || scale.needs_gradient || last.needs_gradient();
    const auto packed_output = [&] { return graph->scratch(kernels->packed_size(sizes.boards, sizes.outputs)); };
    const Normalisation normalisation{shape.size() / sizes.outputs,      sizes.outputs,        nullptr, scale.value,
                                      graph->scratch(2 * sizes.outputs), normalisation_epsilon};
    const PackedLayer layer{sizes, normalisation, w.value, packed_input(*kernels, x), packed_output()};
    float* y = graph->scratch(shape.size());
    float* packed_y = packed_output();
    // Taken now, its address is the same in every step, which a device needs if it is to replay its calls.
    float* packed_scratch = trained ? packed_output() : nullptr;
    kernels->packed_layer(layer, last.epilogue(), y, packed_y);

    const Var output = graph->record(
        shape, y, trained, [=, input = Operand(x), weights = Operand(w), factors = Operand(scale)](const float* dy) {
            const NormalisationGradients gradients{input.gradient(), factors.gradient(), last.bias.gradient(),
                                                   last.residual.gradient()};
            kernels->packed_layer_backward(layer, last.relu ? y : nullptr, dy, packed_scratch, gradients,
                                           weights.gradient());
        });
    graph->packed_boards(output) = {packed_y, sizes.outputs};
    return {output, graph->record({2, sizes.outputs}, normalisation.moments, false, [](const float* /*dy*/) {})};
}

}  // namespace chessrl
