#include "autodiff/ops/products.hpp"

namespace chessrl {
namespace {

template <class Left>
Var product(const Left& a, const Var& b) {
    require_product("matmul", a, b);
    const Shape shape{rows_of(a), b.shape[1]};
    float* y = b.graph->scratch(shape.size());
    product_forward(a, b, nullptr, Activation::identity, y);
    return b.graph->record(shape, y, needs_gradient(a) || b.needs_gradient,
                           [=](const float* dy) { product_backward(a, b, dy); });
}

}  // namespace

Var matmul(const Var& a, const Var& b) { return product(a, b); }

Var matmul(const SparseVar& a, const Var& b) { return product(a, b); }

}  // namespace chessrl
