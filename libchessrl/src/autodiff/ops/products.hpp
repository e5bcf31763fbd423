#pragma once

#include "autodiff/ops/shape_rules.hpp"

// The two directions of a product, for a dense or a sparse left side. `matmul` and `dense` share them.

namespace chessrl {

inline std::size_t rows_of(const Var& a) { return a.shape[0]; }
inline std::size_t rows_of(const SparseVar& a) { return a.entries.rows.count; }
inline bool needs_gradient(const Var& a) { return a.needs_gradient; }
inline bool needs_gradient(const SparseVar& /*a*/) { return false; }

inline void product_forward(const Var& a, const Var& b, const float* bias, Activation activation, float* y) {
    b.graph->backend().product({.m = a.shape[0],
                                .n = b.shape[1],
                                .k = a.shape[1],
                                .a = a.value,
                                .b = b.value,
                                .c = y,
                                .bias = bias,
                                .activation = activation});
}

inline void product_forward(const SparseVar& a, const Var& b, const float* bias, Activation activation, float* y) {
    b.graph->backend().sparse_product(a.entries, b.value, bias, activation, y, b.shape[1]);
}

inline void product_backward(const Var& a, const Var& b, const float* dy) {
    GradGraph& graph = *b.graph;
    const std::size_t rows = a.shape[0];
    const std::size_t inner = a.shape[1];
    const std::size_t columns = b.shape[1];
    if (a.needs_gradient) {
        graph.backend().product({.m = rows,
                                 .n = inner,
                                 .k = columns,
                                 .a = dy,
                                 .b = b.value,
                                 .transpose_b = true,
                                 .c = graph.gradient(a),
                                 .accumulate = true});
    }
    if (b.needs_gradient) {
        graph.backend().product({.m = inner,
                                 .n = columns,
                                 .k = rows,
                                 .a = a.value,
                                 .transpose_a = true,
                                 .b = dy,
                                 .c = graph.gradient(b),
                                 .accumulate = true});
    }
}

inline void product_backward(const SparseVar& a, const Var& b, const float* dy) {
    if (b.needs_gradient) b.graph->backend().sparse_product_backward(a.entries, dy, b.graph->gradient(b), b.shape[1]);
}

}  // namespace chessrl
