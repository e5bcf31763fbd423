#pragma once

#include <bit>
#include <cstdint>

/// The upper half of a float, rounded to nearest.
struct __nv_bfloat16 {  // NOLINT(readability-identifier-naming,bugprone-reserved-identifier)
    __nv_bfloat16() = default;
    explicit __nv_bfloat16(float x) : bits((std::bit_cast<std::uint32_t>(x) + 0x8000) >> 16) {}
    explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

    std::uint16_t bits;
};
