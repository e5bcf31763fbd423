#pragma once

#include <chessrl/models/nnue/detail/pair_matrix.hpp>

#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

// The kernels of `PairMatrix`. Compilers do not find this use of the instruction by themselves.

namespace chessrl {

#if defined(__x86_64__)

CHESSRL_INLINE std::int32_t pair_at(const std::int16_t* inputs) {
    std::int32_t both = 0;
    std::memcpy(&both, inputs, sizeof both);
    return both;
}

// NOLINTBEGIN(portability-simd-intrinsics): xsimd has no such product
[[gnu::target("avx2")]] inline void PairMatrix::multiply(isa::avx2::Target, const std::int16_t* inputs,
                                                         std::span<const Pair> pairs, std::int32_t* sums) {
    __m256i low = _mm256_setzero_si256();
    __m256i high = low;
    for (std::size_t first = 0; first < pairs.size(); first += stride / 2) {
#pragma GCC unroll 4
        for (std::size_t offset = 0; offset < stride / 2; ++offset) {
            const __m256i both = _mm256_set1_epi32(pair_at(inputs + 2 * (first + offset)));
            const auto* weights = reinterpret_cast<const __m256i*>(&pairs[first + offset]);
            low = _mm256_add_epi32(low, _mm256_madd_epi16(both, weights[0]));
            high = _mm256_add_epi32(high, _mm256_madd_epi16(both, weights[1]));
        }
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(sums), low);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(sums) + 1, high);
}

inline void PairMatrix::multiply(isa::baseline::Target, const std::int16_t* inputs, std::span<const Pair> pairs,
                                 std::int32_t* sums) {
    __m128i parts[group / 4]{};
    for (const Pair& pair : pairs) {
        const std::int32_t both = pair_at(inputs);
        inputs += 2;
        const auto* weights = reinterpret_cast<const __m128i*>(&pair);
#pragma GCC unroll 4
        for (__m128i& part : parts) part = _mm_add_epi32(part, _mm_madd_epi16(_mm_set1_epi32(both), *weights++));
    }
    std::memcpy(sums, parts, sizeof parts);
}
// NOLINTEND(portability-simd-intrinsics)

#else

inline void PairMatrix::multiply(isa::baseline::Target, const std::int16_t* inputs, std::span<const Pair> pairs,
                                 std::int32_t* sums) {
    std::array<std::int32_t, group> totals{};
    for (const Pair& pair : pairs) {
        for (std::size_t output = 0; output < group; ++output)
            totals[output] += inputs[0] * pair.lanes[2 * output] + inputs[1] * pair.lanes[2 * output + 1];
        inputs += 2;
    }
    std::memcpy(sums, totals.data(), sizeof totals);
}

#endif

}  // namespace chessrl
