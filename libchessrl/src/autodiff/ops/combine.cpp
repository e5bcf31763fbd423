#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {
namespace {

void add_scaled_gradient(const Var& x, float factor, const float* dy) {
    if (!x.needs_gradient || factor == 0) return;
    float* dx = x.graph->gradient(x);
    x.graph->backend().combine(factor, dy, 1, dx, dx, x.size());
}

}  // namespace

Var combine(float a, const Var& x, float b, const Var& y) {
    if (x.shape != y.shape) {
        const auto [left, right] = broadcast_together("combine", x, y);
        return combine(a, left, b, right);
    }
    graph_of("combine", x)->check("combine", y);
    float* out = x.graph->scratch(x.size());
    x.graph->backend().combine(a, x.value, b, y.value, out, x.size());
    return x.graph->record(x.shape, out, x.needs_gradient || y.needs_gradient, [=](const float* dy) {
        add_scaled_gradient(x, a, dy);
        add_scaled_gradient(y, b, dy);
    });
}

Var operator*(float a, const Var& x) { return combine(a, x, 0, x); }

Var operator+(const Var& x, float a) { return x + graph_of("add", x)->constant({&a, 1}, {}); }

}  // namespace chessrl
