#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var sum(const Var& x) {
    GradGraph* graph = graph_of("sum", x);
    float* total = graph->scratch(1);
    graph->backend().sum(x.value, total, x.size());
    return graph->record({}, total, x.needs_gradient,
                         [=](const float* dy) { graph->backend().add_row(dy, graph->gradient(x), x.size(), 1); });
}

Var mean(const Var& x) {
    if (x.size() == 0) fail("mean: the tensor is empty");
    return (1 / static_cast<float>(x.size())) * sum(x);
}

}  // namespace chessrl
