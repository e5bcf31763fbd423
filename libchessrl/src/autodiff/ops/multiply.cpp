#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var operator*(const Var& x, const Var& y) {
    if (x.shape != y.shape) {
        const auto [left, right] = broadcast_together("multiply", x, y);
        return left * right;
    }
    GradGraph* graph = graph_of("multiply", x);
    graph->check("multiply", y);
    float* out = graph->scratch(x.size());
    graph->backend().multiply(x.value, y.value, out, false, x.size());
    return graph->record(x.shape, out, x.needs_gradient || y.needs_gradient, [=](const float* dy) {
        if (x.needs_gradient) graph->backend().multiply(dy, y.value, graph->gradient(x), true, x.size());
        if (y.needs_gradient) graph->backend().multiply(dy, x.value, graph->gradient(y), true, x.size());
    });
}

}  // namespace chessrl
