#pragma once

#include "cpu/reductions.hpp"

namespace chessrl::cpu::CHESSRL_ISA {

/// The moments of a weight that gets no gradient decay into subnormal numbers, on which processors crawl.
template <class L, class V>
CHESSRL_INLINE V flush_tiny(V x) {
    return L::if_less(L::max(x, V(0.0F) - x), V(1e-30F), V(0.0F), x);
}

inline void adam(const AdamUpdate u, float* weights, float* gradient, float* mean, float* square, std::size_t n) {
    // Left to itself, the compiler calls this body for each vector, and it loads its constants every time.
    for_lanes(n, [=]<class L>(L, std::size_t i) __attribute__((always_inline)) {
        using V = typename L::Vec;
        const V g = L::load(gradient + i);
        const V m = flush_tiny<L>(L::fma(V(u.beta1), L::load(mean + i), V(1 - u.beta1) * g));
        V v = L::fma(V(u.beta2), L::load(square + i), V(1 - u.beta2) * g * g);
        v = L::if_less(v, V(1e-30F), V(0.0F), v);
        const V direction = L::divide(m, L::sqrt(v * V(u.square_scale)) + V(u.epsilon));
        L::store(weights + i, L::fma(V(-u.rate), direction, V(u.keep) * L::load(weights + i)));
        L::store(mean + i, m);
        L::store(square + i, v);
        L::store(gradient + i, V(0.0F));
    });
}

inline void sgd(const SgdUpdate u, float* weights, float* gradient, float* velocity, std::size_t n) {
    for_lanes(n, [=]<class L>(L, std::size_t i) {
        using V = typename L::Vec;
        const V v = flush_tiny<L>(L::fma(V(u.momentum), L::load(velocity + i), L::load(gradient + i)));
        L::store(weights + i, L::fma(V(-u.rate), v, V(u.keep) * L::load(weights + i)));
        L::store(velocity + i, v);
        L::store(gradient + i, V(0.0F));
    });
}

inline void clip_norm(float* x, float limit, std::size_t n) {
    const float norm = ScalarLanes::sqrt(dot(x, x, n));
    if (norm <= limit) return;
    const float factor = limit / norm;
    for_lanes(n, [=]<class L>(L, std::size_t i) { L::store(x + i, L::load(x + i) * typename L::Vec(factor)); });
}

}  // namespace chessrl::cpu::CHESSRL_ISA
