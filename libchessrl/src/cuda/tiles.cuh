#pragma once

#include <cuda_bf16.h>
#include <mma.h>

#include "cuda/launch.cuh"

// Products of 16 x 16 tiles, each by the 32 threads of a warp together. Kernels are written once on `Tiles<T>`, where T
// is the type of the operands: bfloat16 on tensor cores, or float. Sums are floats in both.
//
// An operand must start on a multiple of 32 bytes, and its stride must be a multiple of 16 bytes.

namespace chessrl::cuda {

inline constexpr int tile = 16;
inline constexpr int block_warps = block_threads / warp_threads;

__device__ inline int warp() { return static_cast<int>(threadIdx.x / warp_threads); }
__device__ inline int lane() { return static_cast<int>(threadIdx.x % warp_threads); }

template <class T>
struct Tiles;

template <>
struct Tiles<float> {
    struct Operand {
        const float* values;
        int row_step;
        int column_step;
    };
    using Left = Operand;
    using Right = Operand;
    /// A thread has half of a row.
    struct Sum {
        float values[tile / 2];
    };

    __device__ static Operand left(const float* at, int stride) { return {at, stride, 1}; }
    __device__ static Operand transposed_left(const float* at, int stride) { return {at, 1, stride}; }
    __device__ static Operand right(const float* at, int stride) { return {at, stride, 1}; }
    __device__ static void clear(Sum& sum) { sum = {}; }
    __device__ static void add(Sum& sum, const Operand& a, const Operand& b) {
#pragma unroll 1
        for (int k = 0; k < tile; ++k) {
            const float factor = a.values[lane() / 2 * a.row_step + k * a.column_step];
            const float* row = b.values + k * b.row_step + lane() % 2 * (tile / 2);
            for (int j = 0; j < tile / 2; ++j) sum.values[j] += factor * row[j];
        }
    }
    __device__ static void store(float* to, const Sum& sum) {
        for (int j = 0; j < tile / 2; ++j) to[lane() * (tile / 2) + j] = sum.values[j];
    }
};

template <>
struct Tiles<__nv_bfloat16> {
    using T = __nv_bfloat16;
    template <class Use, class Layout = nvcuda::wmma::row_major>
    using Operand = nvcuda::wmma::fragment<Use, tile, tile, tile, T, Layout>;
    using Left = Operand<nvcuda::wmma::matrix_a>;
    using Right = Operand<nvcuda::wmma::matrix_b>;
    using Sum = nvcuda::wmma::fragment<nvcuda::wmma::accumulator, tile, tile, tile, float>;

    template <class Fragment>
    __device__ static Fragment load(const T* at, int stride) {
        Fragment fragment;
        nvcuda::wmma::load_matrix_sync(fragment, at, stride);
        return fragment;
    }
    __device__ static Left left(const T* at, int stride) { return load<Left>(at, stride); }
    __device__ static auto transposed_left(const T* at, int stride) {
        return load<Operand<nvcuda::wmma::matrix_a, nvcuda::wmma::col_major>>(at, stride);
    }
    __device__ static Right right(const T* at, int stride) { return load<Right>(at, stride); }
    __device__ static void clear(Sum& sum) { nvcuda::wmma::fill_fragment(sum, 0.0F); }
    template <class AnyLeft>
    __device__ static void add(Sum& sum, const AnyLeft& a, const Right& b) {
        nvcuda::wmma::mma_sync(sum, a, b, sum);
    }
    __device__ static void store(float* to, const Sum& sum) {
        nvcuda::wmma::store_matrix_sync(to, sum, tile, nvcuda::wmma::mem_row_major);
    }
};

/// Calls `visit(row, column, value)` for each element of a warp's sum, on one of its threads.
template <class T, class Visit>
__device__ void for_elements(const typename Tiles<T>::Sum& sum, Visit visit) {
    __shared__ __align__(32) float values[block_warps][tile * tile];
    Tiles<T>::store(values[warp()], sum);
    __syncwarp();
#pragma unroll 1
    for (int i = lane(); i < tile * tile; i += warp_threads) visit(i / tile, i % tile, values[warp()][i]);
    __syncwarp();
}

}  // namespace chessrl::cuda
