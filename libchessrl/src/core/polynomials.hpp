#pragma once

#include <chessrl/core/detail/isa.hpp>

// exp, log and their relatives, written once for any `Lanes` type (see cpu/lanes.hpp). Every operation in them is
// correctly rounded, so all lane types give the same bits.

namespace chessrl::polynomials {

inline constexpr float ln2_high = 0.693359375F;  // few bits, so that its product with an exponent is exact
inline constexpr float ln2_low = -2.12194440e-4F;

/// Splits x into n ln 2 + r. Returns exp(r) - 1 by its Taylor series, and sets `scale` to 2^n.
template <class L, class V>
CHESSRL_INLINE V reduced_expm1(V x, V& scale) {
    x = L::min(L::max(x, V(-87.0F)), V(88.0F));
    const V shifter(12582912.0F);  // adding 1.5 * 2^23 rounds to a whole number
    const V n = L::fma(x, V(1.44269504F), shifter) - shifter;
    const V r = L::fma(n, V(-ln2_low), L::fma(n, V(-ln2_high), x));
    V p(1.0F / 5040);
    p = L::fma(p, r, V(1.0F / 720));
    p = L::fma(p, r, V(1.0F / 120));
    p = L::fma(p, r, V(1.0F / 24));
    p = L::fma(p, r, V(1.0F / 6));
    p = L::fma(p, r, V(0.5F));
    scale = L::power_of_two(n);
    return L::fma(p * r, r, r);
}

template <class L, class V>
CHESSRL_INLINE V exp(V x) {
    V scale;
    const V rest = reduced_expm1<L>(x, scale);
    return (rest + V(1.0F)) * scale;
}

template <class L, class V>
CHESSRL_INLINE V sigmoid(V x) {
    return L::divide(V(1.0F), V(1.0F) + exp<L>(V(0.0F) - x));
}

/// Through exp(2x) - 1, which keeps its precision near zero.
template <class L, class V>
CHESSRL_INLINE V tanh(V x) {
    V scale;
    const V rest = reduced_expm1<L>(L::min(x + x, V(40.0F)), scale);
    const V expm1 = L::fma(rest, scale, scale - V(1.0F));
    return L::divide(expm1, expm1 + V(2.0F));
}

/// Splits x into m 2^e with m near 1, then sums the series of 2 atanh((m - 1) / (m + 1)).
template <class L, class V>
CHESSRL_INLINE V log(V x) {
    const V e = L::exponent(x * V(1.41421356F));
    const V m = L::divide(x, L::power_of_two(e));
    const V s = L::divide(m - V(1.0F), m + V(1.0F));
    const V s2 = s * s;
    V p(2.0F / 9);
    p = L::fma(p, s2, V(2.0F / 7));
    p = L::fma(p, s2, V(2.0F / 5));
    p = L::fma(p, s2, V(2.0F / 3));
    p = L::fma(p, s2, V(2.0F));
    return L::fma(e, V(ln2_high), L::fma(e, V(ln2_low), p * s));
}

}  // namespace chessrl::polynomials
