#pragma once

#include "cpu/reductions.hpp"

namespace chessrl::cpu::CHESSRL_ISA {

inline void sparse_product(const SparseRows x, const float* w, const float* bias, float* y, std::size_t width) {
    for_strips(width, [=]<class L, std::size_t N>(L, Count<N>, std::size_t column) {
        using V = typename L::Vec;
        for (std::size_t row = 0; row < x.rows.count; ++row) {
            V sums[N];
#pragma GCC unroll 8
            for (std::size_t v = 0; v < N; ++v)
                sums[v] = bias != nullptr ? L::load(bias + column + v * L::width) : V(0.0F);
            for (std::size_t i = x.rows.offsets[row]; i < x.rows.offsets[row + 1]; ++i) {
                const float* weights = w + x.columns[i] * width + column;
                const V value(x.values != nullptr ? x.values[i] : 1.0F);
#pragma GCC unroll 8
                for (std::size_t v = 0; v < N; ++v) sums[v] = L::fma(value, L::load(weights + v * L::width), sums[v]);
            }
#pragma GCC unroll 8
            for (std::size_t v = 0; v < N; ++v) L::store(y + row * width + column + v * L::width, sums[v]);
        }
    });
}

inline void sparse_product_backward(const SparseRows x, const float* dy, float* dw, std::size_t width) {
    for_strips(width, [=]<class L, std::size_t N>(L, Count<N>, std::size_t column) {
        using V = typename L::Vec;
        for (std::size_t row = 0; row < x.rows.count; ++row) {
            V changes[N];
#pragma GCC unroll 8
            for (std::size_t v = 0; v < N; ++v) changes[v] = L::load(dy + row * width + column + v * L::width);
            const std::size_t end = x.rows.offsets[row + 1];
            for (std::size_t i = x.rows.offsets[row]; i < end; ++i) {
                float* sums = dw + x.columns[i] * width + column;
                const V value(x.values != nullptr ? x.values[i] : 1.0F);
#pragma GCC unroll 8
                for (std::size_t v = 0; v < N; ++v) {
                    L::store(sums + v * L::width, L::fma(value, changes[v], L::load(sums + v * L::width)));
                }
            }
        }
    });
}

inline void sparse_layer(const SparseRows w, const float* x, const float* bias, Activation activation, float* y,
                         std::size_t width) {
    const bool relu = activation == Activation::relu;
    for_strips(width, [=]<class L, std::size_t N>(L, Count<N>, std::size_t column) {
        using V = typename L::Vec;
        const V floor(relu ? 0.0F : -__builtin_inff());
        std::size_t i = 0;
        for (std::size_t row = 0; row < w.rows.count; ++row) {
            V sums[N];
#pragma GCC unroll 8
            for (std::size_t v = 0; v < N; ++v) sums[v] = V(bias[row]);
            for (const std::size_t end = w.rows.offsets[row + 1]; i < end; ++i) {
                const float* inputs = x + w.columns[i] * width + column;
#pragma GCC unroll 8
                for (std::size_t v = 0; v < N; ++v)
                    sums[v] = L::fma(V(w.values[i]), L::load(inputs + v * L::width), sums[v]);
            }
#pragma GCC unroll 8
            for (std::size_t v = 0; v < N; ++v)
                L::store(y + row * width + column + v * L::width, L::max(sums[v], floor));
        }
    });
    if (!relu) activate(activation, y, y, w.rows.count * width);
}

inline void sparse_layer_backward(const SparseRows w, const float* x, const float* dy, float* dw, float* dbias,
                                  std::size_t width) {
    for (std::size_t row = 0; row < w.rows.count; ++row, dy += width) {
        dbias[row] += sum(dy, width);
        for (std::size_t i = w.rows.offsets[row]; i < w.rows.offsets[row + 1]; ++i)
            dw[i] += dot(dy, x + w.columns[i] * width, width);
    }
}

}  // namespace chessrl::cpu::CHESSRL_ISA
