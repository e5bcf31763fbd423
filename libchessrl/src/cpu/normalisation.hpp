#pragma once

#include "cpu/activations.hpp"
#include "cpu/host_backend.hpp"

namespace chessrl::cpu::CHESSRL_ISA {

/// Sets sums[2, width] to the sums over all rows of the two terms that `add(lanes, index, column, first, second)` adds.
/// A board's rows are summed apart, which keeps the sums in registers and their rounding small.
template <class Add>
CHESSRL_INLINE void sum_columns(std::size_t rows, std::size_t width, float* sums, Add add) {
    __builtin_memset(sums, 0, 2 * width * sizeof(float));
    for (std::size_t start = 0; start < rows; start += board_cells) {
        const std::size_t stop = least(rows, start + board_cells);
        for_lanes(width, [&]<class L>(L, std::size_t column) {
            typename L::Vec first(0.0F);
            typename L::Vec second(0.0F);
            for (std::size_t row = start; row < stop; ++row) add(L{}, row * width + column, column, first, second);
            L::store(sums + column, L::load(sums + column) + first);
            L::store(sums + width + column, L::load(sums + width + column) + second);
        });
    }
}

inline float inverse_deviation(const Normalisation& n, std::size_t column) {
    return 1 / ScalarLanes::sqrt(n.moments[n.width + column] + n.epsilon);
}

[[gnu::flatten]] inline void normalise(const Normalisation n, const KernelEpilogue epilogue, float* y) {
    const auto count = static_cast<float>(n.rows);
    float* factors = workspace(n.width);
    // Measured from the first row, the squares lose no digits to a large mean.
    sum_columns(n.rows, n.width, n.moments,
                [=]<class L>(L, std::size_t at, std::size_t column, auto& sum, auto& squares) {
                    const auto offset = L::load(n.x + at) - L::load(n.x + column);
                    sum = sum + offset;
                    squares = L::fma(offset, offset, squares);
                });
    for (std::size_t column = 0; column < n.width; ++column) {
        const float offset = n.moments[column] / count;
        n.moments[column] = n.x[column] + offset;
        n.moments[n.width + column] = ScalarLanes::max(n.moments[n.width + column] / count - offset * offset, 0);
        factors[column] = n.scale[column] * inverse_deviation(n, column);
    }
    for (std::size_t row = 0; row < n.rows; ++row) {
        for_lanes(n.width, [=]<class L>(L, std::size_t column) {
            const std::size_t at = row * n.width + column;
            const auto centred = L::load(n.x + at) - L::load(n.moments + column);
            L::store(y + at, finished<L>(centred * L::load(factors + column), epilogue, column, at));
        });
    }
}

[[gnu::flatten]] inline void normalise_backward(const Normalisation n, const float* rectified, const float* dy,
                                                const NormalisationGradients out) {
    const auto passed = [=]<class L>(L, std::size_t at) {
        const typename L::Vec zero(0.0F);
        return rectified != nullptr ? L::if_less(zero, L::load(rectified + at), L::load(dy + at), zero)
                                    : L::load(dy + at);
    };
    // dx = factor dy + constant + slope (x - mean).
    float* constants = workspace(3 * n.width);
    float* slopes = constants + n.width;
    float* factors = slopes + n.width;
    sum_columns(n.rows, n.width, constants,
                [=]<class L>(L, std::size_t at, std::size_t column, auto& sum, auto& moment) {
                    const auto gradient = passed(L{}, at);
                    sum = sum + gradient;
                    moment = L::fma(gradient, L::load(n.x + at) - L::load(n.moments + column), moment);
                });
    for (std::size_t column = 0; column < n.width; ++column) {
        const float inverse = inverse_deviation(n, column);
        if (out.bias != nullptr) out.bias[column] += constants[column];
        if (out.scale != nullptr) out.scale[column] += slopes[column] * inverse;
        factors[column] = n.scale[column] * inverse;
        constants[column] *= -factors[column] / static_cast<float>(n.rows);
        slopes[column] *= -factors[column] * inverse * inverse / static_cast<float>(n.rows);
    }
    for (std::size_t row = 0; row < n.rows; ++row) {
        for_lanes(n.width, [=]<class L>(L, std::size_t column) {
            const std::size_t at = row * n.width + column;
            const auto gradient = passed(L{}, at);
            if (out.residual != nullptr) L::store(out.residual + at, L::load(out.residual + at) + gradient);
            if (out.x == nullptr) return;
            const auto centred = L::load(n.x + at) - L::load(n.moments + column);
            const auto through_moments = L::fma(L::load(slopes + column), centred, L::load(constants + column));
            L::store(out.x + at, L::load(out.x + at) + L::fma(L::load(factors + column), gradient, through_moments));
        });
    }
}

}  // namespace chessrl::cpu::CHESSRL_ISA
