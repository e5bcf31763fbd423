#pragma once

#include <chessrl/backend/backend.hpp>

#include "core/polynomials.hpp"
#include "cpu/lanes.hpp"

namespace chessrl::cpu::CHESSRL_ISA {

template <Activation A, class L, class V>
CHESSRL_INLINE V activated(V x) {
    if constexpr (A == Activation::relu) return L::max(x, V(0.0F));
    if constexpr (A == Activation::squared_clipped_relu) {
        const V clipped = L::min(L::max(x, V(0.0F)), V(1.0F));
        return clipped * clipped;
    }
    if constexpr (A == Activation::tanh) return polynomials::tanh<L>(x);
    if constexpr (A == Activation::sigmoid) return polynomials::sigmoid<L>(x);
    if constexpr (A == Activation::exp) return polynomials::exp<L>(x);
    if constexpr (A == Activation::clipped_relu) return L::min(L::max(x, V(0.0F)), V(1.0F));
    if constexpr (A == Activation::log) {
        // The polynomial is for positive, normal numbers that are not near the end of the range.
        const V outside = L::if_less(x, V(0.0F), V(__builtin_nanf("")), V(-__builtin_inff()));
        return L::if_less(x, V(1.2e-38F), outside,
                          L::if_less(x, V(1e38F), polynomials::log<L>(x), x * V(__builtin_inff())));
    }
    if constexpr (A == Activation::sqrt) return L::sqrt(x);
    if constexpr (A == Activation::reciprocal) return L::divide(V(1.0F), x);
    return x;
}

/// Applies an epilogue to the values at index `at` of a tensor, which are in `column`.
template <class L, class V>
CHESSRL_INLINE V finished(V x, const KernelEpilogue& epilogue, std::size_t column, std::size_t at) {
    if (epilogue.bias != nullptr) x = x + L::load(epilogue.bias + column);
    if (epilogue.residual != nullptr) x = x + L::load(epilogue.residual + at);
    return epilogue.relu ? activated<Activation::relu, L>(x) : x;
}

/// The epilogue of a part of a tensor that starts at this column and index.
inline KernelEpilogue shifted(KernelEpilogue epilogue, std::size_t column, std::size_t at) {
    if (epilogue.bias != nullptr) epilogue.bias += column;
    if (epilogue.residual != nullptr) epilogue.residual += at;
    return epilogue;
}

/// The derivative, from the output.
template <Activation A, class L, class V>
CHESSRL_INLINE V slope(V y) {
    const V zero(0.0F);
    const V one(1.0F);
    if constexpr (A == Activation::relu) return L::if_less(zero, y, one, zero);
    if constexpr (A == Activation::squared_clipped_relu) return L::if_less(y, one, V(2.0F) * L::sqrt(y), zero);
    if constexpr (A == Activation::tanh) return L::fma(zero - y, y, one);
    if constexpr (A == Activation::sigmoid) return y * (one - y);
    if constexpr (A == Activation::exp) return y;
    if constexpr (A == Activation::clipped_relu) return L::if_less(zero, y, L::if_less(y, one, one, zero), zero);
    if constexpr (A == Activation::log) return polynomials::exp<L>(zero - y);
    if constexpr (A == Activation::sqrt) return L::divide(V(0.5F), y);
    if constexpr (A == Activation::reciprocal) return zero - y * y;
    return one;
}

/// Calls `body.operator()<activation>()`.
template <class Body>
CHESSRL_INLINE void with_activation(Activation activation, Body body) {
    with_count<static_cast<std::size_t>(Activation::reciprocal) + 1>(
        static_cast<std::size_t>(activation) + 1,
        [&]<std::size_t N>(Count<N>) { body.template operator()<static_cast<Activation>(N - 1)>(); });
}

inline void activate(Activation activation, const float* x, float* y, std::size_t n) {
    if (activation == Activation::identity && x == y) return;
    with_activation(activation, [=]<Activation A>() {
        for_lanes(n, [=]<class L>(L, std::size_t i) { L::store(y + i, activated<A, L>(L::load(x + i))); });
    });
}

inline void activate_backward(Activation activation, const float* y, const float* dy, float* dx, bool accumulate,
                              std::size_t n) {
    with_activation(activation, [=]<Activation A>() {
        for_lanes(n, [=]<class L>(L, std::size_t i) {
            const auto change = L::load(dy + i) * slope<A, L>(L::load(y + i));
            L::store(dx + i, accumulate ? L::load(dx + i) + change : change);
        });
    });
}

inline void logistic_loss(const float* logits, const float* targets, float* loss, float* slopes, std::size_t n) {
    for_lanes(n, [=]<class L>(L, std::size_t i) {
        using V = typename L::Vec;
        const V x = L::load(logits + i);
        const V target = L::load(targets + i);
        const V tail = polynomials::log<L>(V(1.0F) + polynomials::exp<L>(L::min(x, V(0.0F) - x)));
        L::store(loss + i, L::max(x, V(0.0F)) - x * target + tail);
        L::store(slopes + i, polynomials::sigmoid<L>(x) - target);
    });
}

}  // namespace chessrl::cpu::CHESSRL_ISA
