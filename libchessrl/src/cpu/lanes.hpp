#pragma once

// This folder's kernels are compiled once for each instruction set, with CHESSRL_ISA naming it. They use no inline
// function from outside their namespace (not even std::min): the linker could pick that copy for baseline code.

#include "core/scalar_lanes.hpp"

#if !defined(CHESSRL_ISA_scalar)
#include <xsimd/xsimd.hpp>
#endif

namespace chessrl::cpu::CHESSRL_ISA {

#if defined(CHESSRL_ISA_scalar)
using Lanes = ScalarLanes;
#else

/// A vector of floats with the operations of `ScalarLanes`.
template <class Arch>
struct VectorLanes {
    using Vec = xsimd::batch<float, Arch>;
    using Bits = xsimd::batch<std::uint32_t, Arch>;
    static constexpr std::size_t width = Vec::size;

    CHESSRL_INLINE static Vec load(const float* from) { return Vec::load_unaligned(from); }
    CHESSRL_INLINE static void store(float* to, Vec x) { x.store_unaligned(to); }

    /// Always fused, which `xsimd::fma` is not.
    CHESSRL_INLINE static Vec fma(Vec a, Vec b, Vec c) {
#if defined(CHESSRL_ISA_neon)
        return vfmaq_f32(c, a, b);
#else
        if constexpr (width == 16) {
            return _mm512_fmadd_ps(a, b, c);
        } else {
            return _mm256_fmadd_ps(a, b, c);
        }
#endif
    }

#if defined(CHESSRL_ISA_neon)
    // xsimd 8 only estimates these two there.
    CHESSRL_INLINE static Vec divide(Vec a, Vec b) { return vdivq_f32(a, b); }
    CHESSRL_INLINE static Vec sqrt(Vec x) { return vsqrtq_f32(x); }
#else
    CHESSRL_INLINE static Vec divide(Vec a, Vec b) { return a / b; }
    CHESSRL_INLINE static Vec sqrt(Vec x) { return xsimd::sqrt(x); }
#endif
    CHESSRL_INLINE static Vec if_less(Vec a, Vec b, Vec yes, Vec no) { return xsimd::select(a < b, yes, no); }
    // The processors' own min and max differ on NaN and on the sign of zero.
    CHESSRL_INLINE static Vec min(Vec x, Vec limit) { return if_less(limit, x, limit, x); }
    CHESSRL_INLINE static Vec max(Vec x, Vec limit) { return if_less(x, limit, limit, x); }
    CHESSRL_INLINE static Vec power_of_two(Vec n) {
        return __builtin_bit_cast(Vec, __builtin_bit_cast(Bits, n + Vec(8388608.0F + 127)) << 23);
    }
    CHESSRL_INLINE static Vec exponent(Vec x) {
        return __builtin_bit_cast(Vec, (__builtin_bit_cast(Bits, x) >> 23) | Bits(0x4B000000U)) - Vec(8388608.0F + 127);
    }
};

#if defined(CHESSRL_ISA_avx512)
using Lanes = VectorLanes<xsimd::avx512f>;
using HalfLanes = VectorLanes<xsimd::avx2>;
#elif defined(CHESSRL_ISA_avx2)
using Lanes = VectorLanes<xsimd::avx2>;
#else
using Lanes = VectorLanes<xsimd::neon64>;
#endif
#endif

CHESSRL_INLINE std::size_t least(std::size_t a, std::size_t b) { return a < b ? a : b; }

/// Calls `body(lanes, i)` over [0, n): on whole vectors, then on single floats.
template <class Body>
CHESSRL_INLINE void for_lanes(std::size_t n, Body body) {
    std::size_t i = 0;
    for (; i + Lanes::width <= n; i += Lanes::width) body(Lanes{}, i);
    for (; i < n; ++i) body(ScalarLanes{}, i);
}

/// A count known at compile time.
template <std::size_t N>
struct Count {};

/// Calls `body(Count<n>{})` for an n from 1 to Max.
template <std::size_t Max, class Body>
CHESSRL_INLINE void with_count(std::size_t n, Body body) {
    if (n == Max) {
        body(Count<Max>{});
    } else if constexpr (Max > 1) {
        with_count<Max - 1>(n, body);
    }
}

/// Cuts `width` columns into strips that fit the registers, and calls `body(lanes, Count<vectors>, first column)`.
template <class Body>
CHESSRL_INLINE void for_strips(std::size_t width, Body body) {
    constexpr std::size_t most = 8;
    std::size_t column = 0;
    while (column + Lanes::width <= width) {
        const std::size_t vectors = least(most, (width - column) / Lanes::width);
        with_count<most>(vectors, [&](auto count) { body(Lanes{}, count, column); });
        column += vectors * Lanes::width;
    }
#if defined(CHESSRL_ISA_avx512)
    if (column + HalfLanes::width <= width) {
        body(HalfLanes{}, Count<1>{}, column);
        column += HalfLanes::width;
    }
#endif
    for (; column + 2 <= width; column += 2) body(ScalarLanes{}, Count<2>{}, column);
    if (column < width) body(ScalarLanes{}, Count<1>{}, column);
}

}  // namespace chessrl::cpu::CHESSRL_ISA
