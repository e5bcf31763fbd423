#include "autodiff/ops/boards.hpp"

namespace chessrl {

Var average_pool(const Var& x) {
    require_boards("average_pool", x);
    GradGraph* graph = x.graph;
    const Shape shape{x.shape[0], x.shape[3]};
    float* y = graph->scratch(shape.size());
    const std::size_t cells = x.shape[1] * x.shape[2];
    graph->backend().pool(x.value, y, shape[0], cells, shape[1]);
    return graph->record(shape, y, x.needs_gradient, [=](const float* dy) {
        graph->backend().pool_backward(dy, graph->gradient(x), shape[0], cells, shape[1]);
    });
}

}  // namespace chessrl
