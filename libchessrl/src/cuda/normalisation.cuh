#pragma once

#include "cuda/activations.cuh"
#include "cuda/sums.cuh"

namespace chessrl::cuda {

__device__ inline float inverse_deviation(const Normalisation& n, std::size_t column) {
    return 1 / sqrtf(n.moments[n.width + column] + n.epsilon);
}

/// From a column's sum and that of its squares, both measured from `origin`.
__device__ inline void store_moments(const Normalisation& n, std::size_t column, Pair sum, float origin) {
    const float offset = sum.first / n.rows;
    n.moments[column] = origin + offset;
    n.moments[n.width + column] = activated(Activation::relu, sum.second / n.rows - offset * offset);
}

/// The gradient of a column's x is `of_passed` times that before the ReLU, plus `of_centred` times x less its mean,
/// plus `constant`.
struct ColumnSlopes {
    float of_passed = 0;
    float of_centred = 0;
    float constant = 0;
};

/// From a column's sum of the gradient before the ReLU, and that of its products with x less its mean.
__device__ inline ColumnSlopes column_slopes(const Normalisation& n, std::size_t column, Pair sum) {
    const float inverse = inverse_deviation(n, column);
    const float factor = n.scale[column] * inverse;
    return {factor, -factor * sum.second * inverse * inverse / n.rows, -factor * sum.first / n.rows};
}

inline void normalise_batch(Queue& queue, const Normalisation n, const KernelEpilogue epilogue, float* y) {
    // Measured from the first row, the squares lose no digits to a large mean.
    const auto term = [=] __device__(std::size_t at, std::size_t column) {
        const float offset = n.x[at] - n.x[column];
        return Pair{offset, offset * offset};
    };
    sum_columns(queue, n.rows, n.width, term,
                [=] __device__(std::size_t column, Pair sum) { store_moments(n, column, sum, n.x[column]); });
    for_indices(queue, n.rows * n.width, [=] __device__(std::size_t at) {
        const std::size_t column = at % n.width;
        const float factor = n.scale[column] * inverse_deviation(n, column);
        y[at] = finished((n.x[at] - n.moments[column]) * factor, epilogue, column, at);
    });
}

inline void add_normalisation_gradients(Queue& queue, const Normalisation n, const float* rectified, const float* dy,
                                        const NormalisationGradients out) {
    Pair* sums = room_for_sums(queue, n.rows, n.width);
    const auto term = [=] __device__(std::size_t at, std::size_t column) {
        const float passed = rectified == nullptr || rectified[at] > 0 ? dy[at] : 0;
        return Pair{passed, passed * (n.x[at] - n.moments[column])};
    };
    sum_columns(queue, n.rows, n.width, term, [=] __device__(std::size_t column, Pair sum) {
        sums[column] = sum;
        if (out.bias != nullptr) out.bias[column] += sum.first;
        if (out.scale != nullptr) out.scale[column] += sum.second * inverse_deviation(n, column);
    });
    for_indices(queue, n.rows * n.width, [=] __device__(std::size_t at) {
        const std::size_t column = at % n.width;
        const float passed = rectified == nullptr || rectified[at] > 0 ? dy[at] : 0;
        if (out.residual != nullptr) out.residual[at] += passed;
        if (out.x == nullptr) return;
        const ColumnSlopes slopes = column_slopes(n, column, sums[column]);
        out.x[at] += slopes.of_passed * passed + slopes.of_centred * (n.x[at] - n.moments[column]) + slopes.constant;
    });
}

}  // namespace chessrl::cuda
