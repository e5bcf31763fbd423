#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var add_bias(const Var& x, const Var& bias) {
    require_bias("add_bias", x, bias);
    GradGraph* graph = x.graph;
    float* y = graph->scratch(x.size());
    graph->backend().copy(y, x.value, x.size() * sizeof(float));
    graph->backend().add_row(bias.value, y, x.shape[0], x.shape[1]);
    return graph->record(x.shape, y, x.needs_gradient || bias.needs_gradient, [=](const float* dy) {
        if (x.needs_gradient) graph->backend().add_row(dy, graph->gradient(x), 1, x.size());
        if (bias.needs_gradient) graph->backend().sum_rows(dy, graph->gradient(bias), x.shape[0], x.shape[1]);
    });
}

}  // namespace chessrl
