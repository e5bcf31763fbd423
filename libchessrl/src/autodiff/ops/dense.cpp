#include "autodiff/ops/products.hpp"

namespace chessrl {
namespace {

template <class Input>
Var fused_layer(const Input& x, const Var& w, const Var& bias, Activation activation) {
    require_product("dense", x, w);
    require_bias("dense", w, bias);
    GradGraph* graph = w.graph;
    const std::size_t rows = rows_of(x);
    const std::size_t width = w.shape[1];
    float* y = graph->scratch(rows * width);
    product_forward(x, w, bias.value, activation, y);

    const bool trained = needs_gradient(x) || w.needs_gradient || bias.needs_gradient;
    return graph->record({rows, width}, y, trained, [=](const float* dy) {
        if (activation != Activation::identity) {
            float* before = graph->scratch(rows * width);
            graph->backend().activate_backward(activation, y, dy, before, false, rows * width);
            dy = before;
        }
        if (bias.needs_gradient) graph->backend().sum_rows(dy, graph->gradient(bias), rows, width);
        product_backward(x, w, dy);
    });
}

}  // namespace

Var dense(const Var& x, const Var& w, const Var& bias, Activation activation) {
    return fused_layer(x, w, bias, activation);
}

Var dense(const SparseVar& x, const Var& w, const Var& bias, Activation activation) {
    return fused_layer(x, w, bias, activation);
}

}  // namespace chessrl
