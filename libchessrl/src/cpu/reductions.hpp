#pragma once

#include "cpu/activations.hpp"

namespace chessrl::cpu::CHESSRL_ISA {

/// Element i goes to lane i mod 16 on every path, so the order of a sum does not follow the vector width.
inline constexpr std::size_t logical_lanes = 16;
inline constexpr std::size_t lane_vectors = logical_lanes / Lanes::width;

inline float dot(const float* x, const float* y, std::size_t n) {
    Lanes::Vec sums[lane_vectors];
    for (auto& sum : sums) sum = Lanes::Vec(0.0F);
    std::size_t i = 0;
    while (i + logical_lanes <= n) {
        for (auto& sum : sums) {
            sum = Lanes::fma(Lanes::load(x + i), Lanes::load(y + i), sum);
            i += Lanes::width;
        }
    }
    float lanes[logical_lanes];
    for (std::size_t v = 0; v < lane_vectors; ++v) Lanes::store(lanes + v * Lanes::width, sums[v]);
#pragma GCC unroll 4
    for (std::size_t half = logical_lanes / 2; half > 0; half /= 2) {
        for (std::size_t lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
    }
    float total = lanes[0];
    for (; i < n; ++i) total = ScalarLanes::fma(x[i], y[i], total);
    return total;
}

template <class V>
CHESSRL_INLINE void kahan_add(V& sum, V& lost, V term) {
    const V corrected = term - lost;
    const V next = sum + corrected;
    lost = (next - sum) - corrected;
    sum = next;
}

inline float sum(const float* x, std::size_t n) {
    float lanes[logical_lanes];
    const std::size_t whole = n - n % logical_lanes;
    for (std::size_t lane = 0; lane < logical_lanes; lane += Lanes::width) {
        Lanes::Vec part(0.0F);
        Lanes::Vec lost(0.0F);
        for (std::size_t i = lane; i < whole; i += logical_lanes) kahan_add(part, lost, Lanes::load(x + i));
        Lanes::store(lanes + lane, part);
    }
    float total = 0;
    float lost = 0;
    for (const float lane : lanes) kahan_add(total, lost, lane);
    for (std::size_t i = whole; i < n; ++i) kahan_add(total, lost, x[i]);
    return total;
}

inline void sum_rows(const float* x, float* row, std::size_t rows, std::size_t width) {
    for_strips(width, [=]<class L, std::size_t N>(L, Count<N>, std::size_t column) {
        typename L::Vec sums[N];
#pragma GCC unroll 8
        for (std::size_t v = 0; v < N; ++v) sums[v] = L::load(row + column + v * L::width);
        for (std::size_t r = 0; r < rows; ++r) {
#pragma GCC unroll 8
            for (std::size_t v = 0; v < N; ++v) sums[v] = sums[v] + L::load(x + r * width + column + v * L::width);
        }
#pragma GCC unroll 8
        for (std::size_t v = 0; v < N; ++v) L::store(row + column + v * L::width, sums[v]);
    });
}

inline float plain_sum(const float* x, std::size_t begin, std::size_t end) {
    float total = 0;
    for (std::size_t i = begin; i < end; ++i) total += x[i];
    return total;
}

/// Four running maxima, since a single one would wait for itself at every element.
inline float largest_between(const float* x, std::size_t begin, std::size_t end) {
    float largest[4] = {-__builtin_inff(), -__builtin_inff(), -__builtin_inff(), -__builtin_inff()};
    for (; begin + 4 <= end; begin += 4) {
        for (std::size_t i = 0; i < 4; ++i) largest[i] = ScalarLanes::max(largest[i], x[begin + i]);
    }
    for (; begin < end; ++begin) largest[0] = ScalarLanes::max(largest[0], x[begin]);
    return ScalarLanes::max(ScalarLanes::max(largest[0], largest[1]), ScalarLanes::max(largest[2], largest[3]));
}

inline void log_softmax(const Segments& segments, const float* x, float* y, float* scratch) {
    const std::uint32_t* offsets = segments.offsets;
    const auto subtract = [=](const float* from, std::size_t s, float amount) {
        for_lanes(offsets[s + 1] - offsets[s], [=]<class L>(L, std::size_t i) {
            L::store(y + offsets[s] + i, L::load(from + offsets[s] + i) - typename L::Vec(amount));
        });
    };
    for (std::size_t s = 0; s < segments.count; ++s) subtract(x, s, largest_between(x, offsets[s], offsets[s + 1]));
    activate(Activation::exp, y, scratch, offsets[segments.count]);
    for (std::size_t s = 0; s < segments.count; ++s)
        subtract(y, s, polynomials::log<ScalarLanes>(plain_sum(scratch, offsets[s], offsets[s + 1])));
}

inline void log_softmax_backward(const Segments& segments, const float* y, const float* dy, float* dx, float* scratch) {
    const std::uint32_t* offsets = segments.offsets;
    activate(Activation::exp, y, scratch, offsets[segments.count]);
    for (std::size_t s = 0; s < segments.count; ++s) {
        const std::size_t first = offsets[s];
        const float total = plain_sum(dy, first, offsets[s + 1]);
        for_lanes(offsets[s + 1] - first, [=]<class L>(L, std::size_t i) {
            const auto change = L::load(dy + first + i) - L::load(scratch + first + i) * typename L::Vec(total);
            L::store(dx + first + i, L::load(dx + first + i) + change);
        });
    }
}

}  // namespace chessrl::cpu::CHESSRL_ISA
