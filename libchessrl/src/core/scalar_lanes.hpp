#pragma once

#include <chessrl/core/detail/isa.hpp>

#include <cstddef>
#include <cstdint>

namespace chessrl {

/// One float as a vector of one lane: the reference that every vector path must match bit for bit.
struct ScalarLanes {
    using Vec = float;
    static constexpr std::size_t width = 1;

    CHESSRL_INLINE static float load(const float* from) { return *from; }
    CHESSRL_INLINE static void store(float* to, float x) { *to = x; }
    CHESSRL_INLINE static float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
    /// Vector code must use this and never `/`, which is not exact on every path.
    CHESSRL_INLINE static float divide(float a, float b) { return a / b; }
    CHESSRL_INLINE static float sqrt(float x) { return __builtin_sqrtf(x); }
    /// `yes` where a < b, else `no`.
    CHESSRL_INLINE static float if_less(float a, float b, float yes, float no) { return a < b ? yes : no; }
    /// Both pass on a NaN in `x`.
    CHESSRL_INLINE static float min(float x, float limit) { return limit < x ? limit : x; }
    CHESSRL_INLINE static float max(float x, float limit) { return x < limit ? limit : x; }
    /// 2^n for a whole n from -126 to 127.
    CHESSRL_INLINE static float power_of_two(float n) {
        return __builtin_bit_cast(float, __builtin_bit_cast(std::uint32_t, n + (8388608.0F + 127)) << 23);
    }
    /// floor(log2(x)) for a positive, normal x.
    CHESSRL_INLINE static float exponent(float x) {
        return __builtin_bit_cast(float, (__builtin_bit_cast(std::uint32_t, x) >> 23) | 0x4B000000U) -
               (8388608.0F + 127);
    }
};

}  // namespace chessrl
