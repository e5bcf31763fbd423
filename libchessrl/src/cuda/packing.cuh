#pragma once

#include <cuda_bf16.h>

#include "cuda/launch.cuh"

// The form in which NVIDIA's libraries read a matrix or a batch of boards: in bfloat16, and padded with zeros.

namespace chessrl::cuda {

/// Tensor cores read 16 bytes at a time.
inline std::size_t padded_channels(std::size_t channels) { return pieces(channels, 8) * 8; }

/// One of eight sizes in each doubling, so that batches of many sizes share a few of the library's plans.
inline std::size_t padded_batch(std::size_t size) {
    std::size_t step = 8;
    while (16 * step < size) step *= 2;
    return pieces(size, step) * step;
}

/// A row-major matrix, and the sizes of its copy for a library.
struct Padding {
    std::size_t rows;
    std::size_t columns;
    std::size_t padded_rows;
    std::size_t padded_columns;

    [[nodiscard]] __host__ __device__ std::size_t padded_size() const { return padded_rows * padded_columns; }
    [[nodiscard]] Padding transposed_if(bool transposed) const {
        return transposed ? Padding{columns, rows, padded_columns, padded_rows} : *this;
    }
    /// From an index in the matrix to that in the copy.
    __device__ std::size_t padded_index(std::size_t at) const {
        return columns == padded_columns ? at : at / columns * padded_columns + at % columns;
    }
};

/// A batch of boards, as a matrix with a row for each cell.
inline Padding cells_of(std::size_t boards, std::size_t channels) {
    return {boards * board_cells, channels, padded_batch(boards) * board_cells, padded_channels(channels)};
}

inline void pack(Queue& queue, const float* from, const Padding sizes, void* to) {
    for_indices(queue, sizes.padded_size(), [=] __device__(std::size_t i) {
        const std::size_t row = i / sizes.padded_columns;
        const std::size_t column = i % sizes.padded_columns;
        const bool there = row < sizes.rows && column < sizes.columns;
        static_cast<__nv_bfloat16*>(to)[i] = __nv_bfloat16(there ? from[row * sizes.columns + column] : 0.0F);
    });
}

}  // namespace chessrl::cuda
