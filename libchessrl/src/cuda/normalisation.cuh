#pragma once

#include "cuda/activations.cuh"
#include "cuda/packing.cuh"
#include "cuda/sums.cuh"

namespace chessrl::cuda {

/// Between two of cuDNN's convolutions, a normalisation reads its x packed, and writes a packed result: forward its y,
/// and backward the gradient of x.
struct PackedEnds {
    Packed x;
    Packed result;

    __device__ float input(const Normalisation& n, std::size_t at) const {
        return x.values != nullptr ? x.get(at) : n.x[at];
    }
};

__device__ inline float inverse_deviation(const Normalisation& n, std::size_t column) {
    return 1 / sqrtf(n.moments[n.width + column] + n.epsilon);
}

inline void normalise_batch(Queue& queue, const Normalisation n, const KernelEpilogue epilogue, float* y,
                            const PackedEnds packed = {}) {
    // Measured from the first row, the squares lose no digits to a large mean.
    const Pair* sums = sum_columns(queue, n.rows, n.width, [=] __device__(std::size_t at, std::size_t column) {
        const float offset = packed.input(n, at) - packed.input(n, column);
        return Pair{offset, offset * offset};
    });
    for_indices(queue, n.width, [=] __device__(std::size_t column) {
        const float offset = sums[column].first / n.rows;
        n.moments[column] = packed.input(n, column) + offset;
        n.moments[n.width + column] = activated(Activation::relu, sums[column].second / n.rows - offset * offset);
    });
    for_indices(queue, n.rows * n.width, [=] __device__(std::size_t at) {
        const std::size_t column = at % n.width;
        const float factor = n.scale[column] * inverse_deviation(n, column);
        y[at] = finished((packed.input(n, at) - n.moments[column]) * factor, epilogue, column, at);
        if (packed.result.values != nullptr) packed.result.set(at, y[at]);
    });
}

inline void add_normalisation_gradients(Queue& queue, const Normalisation n, const float* rectified, const float* dy,
                                        const NormalisationGradients out, const PackedEnds packed = {}) {
    const Pair* sums = sum_columns(queue, n.rows, n.width, [=] __device__(std::size_t at, std::size_t column) {
        const float passed = rectified == nullptr || rectified[at] > 0 ? dy[at] : 0;
        return Pair{passed, passed * (packed.input(n, at) - n.moments[column])};
    });
    for_indices(queue, n.rows * n.width, [=] __device__(std::size_t at) {
        const std::size_t column = at % n.width;
        const Pair sum = sums[column];
        const float inverse = inverse_deviation(n, column);
        if (at == column && out.bias != nullptr) out.bias[column] += sum.first;
        if (at == column && out.scale != nullptr) out.scale[column] += sum.second * inverse;
        const float passed = rectified == nullptr || rectified[at] > 0 ? dy[at] : 0;
        if (out.residual != nullptr) out.residual[at] += passed;
        const float through_moments =
            sum.first + sum.second * inverse * inverse * (packed.input(n, at) - n.moments[column]);
        const float slope = n.scale[column] * inverse * (passed - through_moments / n.rows);
        if (out.x != nullptr) out.x[at] += slope;
        if (packed.result.values != nullptr) packed.result.set(at, slope);
    });
}

}  // namespace chessrl::cuda
