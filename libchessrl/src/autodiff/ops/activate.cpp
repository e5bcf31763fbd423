#include <chessrl/autodiff/ops.hpp>

namespace chessrl {

Var activate(const Var& x, Activation activation) {
    GradGraph* graph = graph_of("activate", x);
    float* y = graph->scratch(x.size());
    graph->backend().activate(activation, x.value, y, x.size());
    return graph->record(x.shape, y, x.needs_gradient, [=](const float* dy) {
        graph->backend().activate_backward(activation, y, dy, graph->gradient(x), true, x.size());
    });
}

}  // namespace chessrl
