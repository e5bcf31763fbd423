#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

SparsePattern::SparsePattern(std::span<const std::uint32_t> offsets, std::span<const std::uint32_t> columns,
                             std::size_t inputs, Backend& backend)
    : offsets_(backend, offsets.size()), columns_(backend, columns.size()), inputs_(inputs) {
    require_segments("sparse_layer", offsets, columns.size());
    require_below("sparse_layer", columns, inputs);
    backend.upload(offsets_.data(), offsets.data(), offsets.size_bytes());
    backend.upload(columns_.data(), columns.data(), columns.size_bytes());
}

SparseRows SparsePattern::with(const float* values) const {
    return {{outputs(), reinterpret_cast<const std::uint32_t*>(offsets_.data())},
            reinterpret_cast<const std::uint32_t*>(columns_.data()),
            values,
            inputs_};
}

Var sparse_layer(const Var& x, const SparsePattern& pattern, const Var& w, const Var& bias, Activation activation) {
    require_fit("sparse_layer", x.shape.rank() == 2 && x.shape[0] == pattern.inputs() && w.size() == pattern.entries(),
                x, w);
    require_fit("sparse_layer", bias.size() == pattern.outputs(), x, bias);
    GradGraph* graph = x.graph;
    const SparseRows weights = pattern.with(w.value);
    const std::size_t width = x.shape[1];
    float* y = graph->scratch(bias.size() * width);
    graph->backend().sparse_layer(weights, x.value, bias.value, activation, y, width);
    return graph->record({bias.size(), width}, y, x.needs_gradient || w.needs_gradient || bias.needs_gradient,
                         [=](const float* dy) {
                             float* before = graph->scratch(bias.size() * width);
                             graph->backend().activate_backward(activation, y, dy, before, false, bias.size() * width);
                             if (x.needs_gradient)
                                 graph->backend().sparse_product_backward(weights, before, graph->gradient(x), width);
                             if (w.needs_gradient || bias.needs_gradient) {
                                 graph->backend().sparse_layer_backward(weights, x.value, before, graph->gradient(w),
                                                                        graph->gradient(bias), width);
                             }
                         });
}

}  // namespace chessrl
