#pragma once

#include <chessrl/core/detail/isa.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

// The ways in which an nnue's weights and units become integers.

namespace chessrl::rounding {

[[noreturn]] inline void refuse_weights() { fail("the model's weights are too large to play in integers"); }

/// The most bits, up to `most`, by which `largest` can be scaled and stay within `limit`.
inline int bits_that_fit(double largest, double limit, int most) {
    for (int bits = most; bits >= 0; --bits) {
        if (largest * (1 << bits) <= limit) return bits;
    }
    refuse_weights();
}

inline float largest_size(std::span<const float> weights) {
    float largest = 0;
    for (const float weight : weights) largest = std::max(largest, std::abs(weight));
    return largest;
}

/// Each weight times 2^bits, to the nearest integer and on a tie the even one. The results must fit.
inline std::vector<std::int16_t> shifted_to_integers(const std::vector<float>& weights, int bits) {
    constexpr float shifter = 12582912.0F;  // adding 1.5 * 2^23 rounds to a whole number
    const auto scale = static_cast<float>(1 << bits);
    std::vector<std::int16_t> integers(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i)
        integers[i] = static_cast<std::int16_t>((weights[i] * scale + shifter) - shifter);
    return integers;
}

/// Each weight times `scale`, to the nearest integer and on a tie away from zero.
template <class Integer>
std::vector<Integer> scaled_to_integers(const std::vector<float>& weights, double scale) {
    std::vector<Integer> integers(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double scaled = weights[i] * scale;
        if (!(std::abs(scaled) <= std::numeric_limits<Integer>::max())) refuse_weights();
        integers[i] = static_cast<Integer>(scaled + std::copysign(0.5, scaled));
    }
    return integers;
}

/// A related unit or a mixing unit at 1 is 2 to this power, and so is its square.
inline constexpr int one_bits = 12;

CHESSRL_INLINE std::int16_t clipped_square(std::int32_t sum) {
    const std::int32_t unit = std::min(std::max(sum, 0), 1 << one_bits);
    return static_cast<std::int16_t>(unit * unit >> one_bits);
}

/// What such squares add to the output, in the units of their weights.
CHESSRL_INLINE std::int64_t weighed_squares(const std::int16_t* squares, const std::vector<std::int32_t>& weights) {
    std::int64_t total = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) total += std::int64_t{squares[i]} * weights[i];
    return total >> one_bits;
}

}  // namespace chessrl::rounding
