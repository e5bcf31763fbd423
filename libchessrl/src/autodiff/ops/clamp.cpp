#include <chessrl/autodiff/ops.hpp>

namespace chessrl {

Var clamp(const Var& x, float low, float high) {
    GradGraph* graph = graph_of("clamp", x);
    if (!(low <= high)) fail("clamp: the low end {} is not below the high end {}", low, high);
    float* y = graph->scratch(x.size());
    graph->backend().clamp(x.value, low, high, y, x.size());
    return graph->record(x.shape, y, x.needs_gradient, [=](const float* dy) {
        graph->backend().clamp_backward(x.value, low, high, dy, graph->gradient(x), x.size());
    });
}

Var abs(const Var& x) {
    const Var positive = activate(x, Activation::relu);
    return positive + activate(-x, Activation::relu);
}

}  // namespace chessrl
