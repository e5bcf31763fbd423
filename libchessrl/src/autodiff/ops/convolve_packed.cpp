#include "autodiff/ops/boards.hpp"

namespace chessrl {
namespace {

/// Boards that a packed layer reads, and the way back for their gradient.
class PackedOperand {
public:
    PackedOperand() = default;

    /// Packs the boards, unless the op that made them or an earlier reader has done so.
    PackedOperand(PackedKernels& kernels, const Var& x) : floats_(x), node_(x.node), channels_(x.shape[3]) {
        PackedNodes& nodes = x.graph->packed();
        PackedNode& node = nodes[x.node];
        // A reshaped `Var` shares its node with boards of another shape.
        if (node.channels == channels_) {
            memory_ = node.memory;
            takes_packed_gradient_ = node.is_result;
            return;
        }
        node.write_missing_floats();
        memory_ = nodes.scratch(kernels.packed_size(x.shape[0], channels_));
        kernels.pack_boards(x.value, memory_, x.shape[0], channels_);
        if (node.memory == nullptr) node = {&kernels, memory_, x.shape[0], channels_};
    }

    [[nodiscard]] float* memory() const { return memory_; }
    [[nodiscard]] bool needs_gradient() const { return floats_.needs_gradient(); }

    void add_gradient(GradGraph& graph, PackedKernels& kernels, float* term, std::size_t boards) const {
        if (!needs_gradient()) return;
        if (takes_packed_gradient_) return graph.packed()[node_].add_gradient_term(term);
        kernels.unpack_boards(term, floats_.gradient(), true, boards, channels_);
    }

private:
    Operand floats_{std::nullopt};
    std::uint32_t node_ = 0;
    bool takes_packed_gradient_ = false;
    std::size_t channels_ = 0;
    float* memory_ = nullptr;
};

/// The layer and its operands, which last until the graph's `reset`.
struct PackedStep {
    /// `dy` is the part of the gradient that ops on floats gave, and may be null.
    void backward(std::uint32_t node, const float* dy) const {
        const Convolution& sizes = layer.sizes;
        PackedNodes& nodes = graph->packed();
        const auto boards_if = [&](bool wanted, std::size_t channels) {
            return wanted ? nodes.scratch(kernels->packed_size(sizes.boards, channels)) : nullptr;
        };
        PackedGradients gradients{nodes[node].gradient_terms[0], nodes[node].gradient_terms[1]};
        if (dy != nullptr) {
            float* term = boards_if(true, sizes.outputs);
            kernels->pack_boards(dy, term, sizes.boards, sizes.outputs);
            if (gradients.more_y != nullptr) kernels->add_boards(gradients.more_y, term, sizes.boards, sizes.outputs);
            (gradients.y == nullptr ? gradients.y : gradients.more_y) = term;
        }
        const bool is_normalised = layer.scale != nullptr;
        gradients.passed =
            boards_if(!is_normalised || gradients.more_y != nullptr || residual.needs_gradient(), sizes.outputs);
        gradients.sums = boards_if(is_normalised, sizes.outputs);
        gradients.x = boards_if(x.needs_gradient(), sizes.inputs);
        gradients.w = w.gradient();
        gradients.scale = scale.gradient();
        gradients.bias = bias.gradient();
        kernels->packed_layer_backward(layer, gradients);
        residual.add_gradient(*graph, *kernels, gradients.passed, sizes.boards);
        x.add_gradient(*graph, *kernels, gradients.x, sizes.boards);
    }

    GradGraph* graph;
    PackedKernels* kernels;
    PackedLayer layer;
    PackedOperand x;
    PackedOperand residual;
    Operand w;
    Operand scale;
    Operand bias;
};

}  // namespace

std::optional<Normalised> convolve_packed(const Var& x, const Var& w, const std::optional<Var>& scale,
                                          const Epilogue& epilogue) {
    GradGraph* graph = x.graph;
    if (graph == nullptr || graph->backend().on_host() || x.shape.rank() != 4 || w.shape.rank() != 4) return {};
    const Convolution sizes{x.shape[0], x.shape[3], w.shape[3]};
    const std::size_t window = w.shape[0];
    const Shape shape{sizes.boards, board_side, board_side, sizes.outputs};
    const auto fits = [&](const std::optional<Var>& operand, const Shape& wanted) {
        return !operand || (graph->holds(*operand) && operand->shape == wanted);
    };
    if (!fits(x, {sizes.boards, board_side, board_side, sizes.inputs}) || (window != 1 && window != 3) ||
        !fits(w, {window, window, sizes.inputs, sizes.outputs}) || !fits(scale, {sizes.outputs}) ||
        !fits(epilogue.bias, {sizes.outputs}) || !fits(epilogue.residual, shape))
        return {};
    PackedKernels* kernels = graph->backend().packed_kernels(sizes, window);
    if (kernels == nullptr) return {};

    PackedNodes& nodes = graph->packed();
    PackedStep step{
        graph, kernels, {}, PackedOperand(*kernels, x), {}, Operand(w), Operand(scale), Operand(epilogue.bias)};
    if (epilogue.residual) step.residual = PackedOperand(*kernels, *epilogue.residual);
    step.layer = {.sizes = sizes,
                  .window = window,
                  .w = w.value,
                  .scale = step.scale.value(),
                  .moments = scale ? graph->scratch(2 * sizes.outputs) : nullptr,
                  .epsilon = normalisation_epsilon,
                  .relu = epilogue.relu,
                  .bias = step.bias.value(),
                  .packed_residual = step.residual.memory(),
                  .packed_x = step.x.memory()};
    step.layer.kept = nodes.scratch(kernels->layer_size(step.layer));
    float* packed_y = nodes.scratch(kernels->packed_size(sizes.boards, sizes.outputs));
    kernels->packed_layer(step.layer, packed_y);

    const bool trained = x.needs_gradient || w.needs_gradient || step.scale.needs_gradient() ||
                         step.bias.needs_gradient() || step.residual.needs_gradient();
    const auto node = static_cast<std::uint32_t>(graph->node_count());
    Normalised result{
        graph->record(shape, graph->scratch(shape.size()), trained, [=](const float* dy) { step.backward(node, dy); }),
        {}};
    nodes[node] = {kernels, packed_y, sizes.boards, sizes.outputs, result.output.value, true};
    if (!epilogue.may_stay_packed) nodes[node].write_missing_floats();
    if (scale)
        result.moments = graph->record({2, sizes.outputs}, step.layer.moments, false, [](const float* /*dy*/) {});
    return result;
}

}  // namespace chessrl
