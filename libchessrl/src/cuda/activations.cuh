#pragma once

#include "cuda/launch.cuh"

namespace chessrl::cuda {

/// As on the CPU, a NaN stays one, so that the run driver sees it.
__device__ inline float activated(Activation activation, float x) {
    switch (activation) {
        case Activation::relu:
            return x < 0 ? 0 : x;
        case Activation::squared_clipped_relu:
            return x < 0 ? 0 : x > 1 ? 1 : x * x;
        case Activation::tanh:
            return tanhf(x);
        case Activation::sigmoid:
            return 1 / (1 + expf(-x));
        case Activation::exp:
            return expf(x);
        case Activation::clipped_relu:
            return x < 0 ? 0 : x > 1 ? 1 : x;
        case Activation::log:
            return logf(x);
        case Activation::sqrt:
            return sqrtf(x);
        case Activation::reciprocal:
            return 1 / x;
        default:
            return x;
    }
}

/// The derivative, from the output.
__device__ inline float slope(Activation activation, float y) {
    switch (activation) {
        case Activation::relu:
            return y > 0 ? 1 : 0;
        case Activation::squared_clipped_relu:
            return y < 1 ? 2 * sqrtf(y) : 0;
        case Activation::tanh:
            return 1 - y * y;
        case Activation::sigmoid:
            return y * (1 - y);
        case Activation::exp:
            return y;
        case Activation::clipped_relu:
            return y > 0 && y < 1 ? 1 : 0;
        case Activation::log:
            return expf(-y);
        case Activation::sqrt:
            return 0.5F / y;
        case Activation::reciprocal:
            return -y * y;
        default:
            return 1;
    }
}

/// Applies an epilogue to the value at index `at` of a tensor, which is in `column`.
__device__ inline float finished(float x, const KernelEpilogue& epilogue, std::size_t column, std::size_t at) {
    if (epilogue.bias != nullptr) x += epilogue.bias[column];
    if (epilogue.residual != nullptr) x += epilogue.residual[at];
    return epilogue.relu ? activated(Activation::relu, x) : x;
}

}  // namespace chessrl::cuda
