#pragma once

#include "cuda/activations.cuh"
#include "cuda/sums.cuh"
#include "cuda/tiles.cuh"

namespace chessrl::cuda {

/// A block makes a square of a product, a step along the inner dimension at a time. A warp has two of its tiles.
inline constexpr int square = 64;
inline constexpr int inner_step = 32;
/// A thin product gains nothing from tensor cores, so it keeps its digits.
inline bool is_thin(const MatrixProduct& p) { return least(p.m, least(p.n, p.k)) < tile; }

/// A small product with a long inner dimension, as a weight's gradient is, has too few squares to fill a card. So that
/// dimension is cut into parts of this length for separate blocks.
inline std::size_t inner_part_of(std::size_t squares, std::size_t inner) {
    constexpr std::size_t shortest = 256;
    const std::size_t length = pieces(pieces(inner, pieces(blocks_to_fill_a_card, squares)), inner_step) * inner_step;
    return length > shortest ? length : shortest;
}

/// Copies in a piece of a matrix, with zeros beyond its edges. Neighbouring threads read neighbouring floats.
template <int Rows, int Columns, class T>
__device__ void load_piece(T* piece, const float* matrix, bool transposed, std::size_t rows, std::size_t columns,
                           std::size_t top, std::size_t left) {
    for (int i = threadIdx.x; i < Rows * Columns; i += block_threads) {
        const int down = transposed ? i % Rows : i / Columns;
        const int across = transposed ? i / Rows : i % Columns;
        const std::size_t row = top + down;
        const std::size_t column = left + across;
        const std::size_t at = transposed ? column * rows + row : row * columns + column;
        piece[down * (Columns + 8) + across] = T(row < rows && column < columns ? matrix[at] : 0.0F);
    }
}

__device__ inline void finish_product(const MatrixProduct& p, std::size_t at, float sum) {
    const float start = p.accumulate ? p.c[at] : p.bias != nullptr ? p.bias[at % p.n] : 0;
    p.c[at] = activated(p.activation, start + sum);
}

/// Writes the square to its part's matrix in `parts`, or finishes it if that is null.
template <class T>
__device__ void multiply_square(const MatrixProduct& p, float* parts, std::size_t inner_part, std::size_t block) {
    constexpr int a_stride = inner_step + 8;
    constexpr int b_stride = square + 8;
    __shared__ __align__(32) T a[square * a_stride];
    __shared__ __align__(32) T b[inner_step * b_stride];
    const std::size_t left = block % pieces(p.n, square) * square;
    const std::size_t top = block / pieces(p.n, square) % pieces(p.m, square) * square;
    const std::size_t part = block / pieces(p.n, square) / pieces(p.m, square);
    const int down = warp() / 2 * tile;
    const int across = warp() % 2 * 2 * tile;

    typename Tiles<T>::Sum sums[2];
    for (auto& sum : sums) Tiles<T>::clear(sum);
    for (std::size_t k = part * inner_part; k < least(p.k, (part + 1) * inner_part); k += inner_step) {
        load_piece<square, inner_step>(a, p.a, p.transpose_a, p.m, p.k, top, k);
        load_piece<inner_step, square>(b, p.b, p.transpose_b, p.k, p.n, k, left);
        __syncthreads();
        for (int i = 0; i < inner_step; i += tile) {
            const auto factor = Tiles<T>::left(a + down * a_stride + i, a_stride);
#pragma unroll
            for (int j = 0; j < 2; ++j)
                Tiles<T>::add(sums[j], factor, Tiles<T>::right(b + i * b_stride + across + j * tile, b_stride));
        }
        __syncthreads();
    }
#pragma unroll
    for (int j = 0; j < 2; ++j) {
        for_elements<T>(sums[j], [&](int tile_row, int tile_column, float sum) {
            const std::size_t row = top + down + tile_row;
            const std::size_t column = left + across + j * tile + tile_column;
            if (row >= p.m || column >= p.n) return;
            if (parts == nullptr) return finish_product(p, row * p.n + column, sum);
            parts[(part * p.m + row) * p.n + column] = sum;
        });
    }
}

template <class T>
void multiply_matrices(Queue& queue, const MatrixProduct p) {
    const std::size_t squares = pieces(p.m, square) * pieces(p.n, square);
    if (squares == 0) return;
    const std::size_t inner_part = inner_part_of(squares, p.k);
    const std::size_t count = p.k > inner_part ? pieces(p.k, inner_part) : 1;
    const std::size_t size = p.m * p.n;
    float* parts = count > 1 ? static_cast<float*>(queue.workspace(count * size * sizeof(float))) : nullptr;
    for_blocks(queue, count * squares,
               [=] __device__(std::size_t block) { multiply_square<T>(p, parts, inner_part, block); });
    if (count == 1) return;
    for_indices(queue, size, [=] __device__(std::size_t at) {
        float sum = 0;
        for (std::size_t part = 0; part < count; ++part) sum += parts[part * size + at];
        finish_product(p, at, sum);
    });
}

}  // namespace chessrl::cuda
