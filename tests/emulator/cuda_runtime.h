#pragma once

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)

#include <cmath>
#include <utility>

#include "cuda_runtime_api.h"

#define __host__
#define __device__
#define __global__
#define __launch_bounds__(threads)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static  // one block runs at a time

inline dim3 threadIdx(0);
inline dim3 blockIdx(0);
inline dim3 gridDim(0);

void __syncthreads();
void __syncwarp();
inline unsigned long long atomicAdd(unsigned long long* sum, unsigned long long term) {
    return std::exchange(*sum, *sum + term);
}

// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
