#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var gather(const Var& x, std::span<const std::uint32_t> indices) {
    require_below("gather", indices, x.size());
    GradGraph* graph = graph_of("gather", x);
    const std::size_t count = indices.size();
    const std::uint32_t* places = graph->upload(indices);
    float* y = graph->scratch(count);
    graph->backend().gather(x.value, places, y, count);
    return graph->record({count}, y, x.needs_gradient, [=](const float* dy) {
        graph->backend().gather_backward(dy, places, graph->gradient(x), count, x.size());
    });
}

}  // namespace chessrl
