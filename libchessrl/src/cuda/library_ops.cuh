#pragma once

#include "cuda/convolution.cuh"
#include "cuda/libraries.hpp"
#include "cuda/product.cuh"

// Products and convolutions by a library. Our kernels round the operands to bfloat16 in the workspace, the library
// works from there to there, and our kernels finish the result. So the library's pointers are the same from step to
// step.
//
// Each function returns false, having done nothing, if the op is for our own kernels. That depends only on its sizes
// and on the library, never on a timing.

namespace chessrl::cuda {

/// Below these sizes, the three launches that go with a library's call should cost more than it saves.
inline bool suits_a_library(const Convolution& sizes) {
    return sizes.boards >= 8 && least(sizes.inputs, sizes.outputs) >= tile;
}
inline bool suits_a_library(const MatrixProduct& p) { return !is_thin(p) && p.m * p.n * p.k >= std::size_t{1} << 22; }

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

    [[nodiscard]] std::size_t padded_size() const { return padded_rows * padded_columns; }
    [[nodiscard]] Padding transposed_if(bool transposed) const {
        return transposed ? Padding{columns, rows, padded_columns, padded_rows} : *this;
    }
    /// From an index in the matrix to that in the copy.
    __device__ std::size_t padded_index(std::size_t at) const { return at / columns * padded_columns + at % columns; }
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

/// Lays out the workspace for two operands of these numbers of elements, and a result of this many bytes.
inline Operands operands_for(Queue& queue, const Routine& routine, std::size_t first, std::size_t second,
                             std::size_t result_bytes) {
    const auto aligned = [](std::size_t bytes) { return pieces(bytes, Operands::alignment) * Operands::alignment; };
    const std::size_t second_at = aligned(first * sizeof(__nv_bfloat16));
    const std::size_t result_at = second_at + aligned(second * sizeof(__nv_bfloat16));
    const std::size_t scratch_at = result_at + aligned(result_bytes);
    char* memory = static_cast<char*>(queue.workspace(scratch_at + routine.scratch_bytes()));
    return {memory, memory + second_at, memory + result_at, memory + scratch_at};
}

inline Problem problem_of(Problem::Kind kind, const Convolution& sizes) {
    return {kind, padded_batch(sizes.boards), padded_channels(sizes.outputs), padded_channels(sizes.inputs)};
}

inline bool multiply_by_library(Queue& queue, Library* library, const MatrixProduct p) {
    if (library == nullptr || !suits_a_library(p)) return false;
    // Any of the three sizes may be a batch.
    const Problem problem{Problem::Kind::product, padded_batch(p.m), padded_batch(p.n),
                          padded_batch(p.k),      p.transpose_a,     p.transpose_b};
    const Routine* routine = library->routine_for(queue, problem);
    if (routine == nullptr) return false;

    const Padding a = Padding{p.m, p.k, problem.m, problem.k}.transposed_if(p.transpose_a);
    const Padding b = Padding{p.k, p.n, problem.k, problem.n}.transposed_if(p.transpose_b);
    const Padding c{p.m, p.n, problem.m, problem.n};
    const Operands at =
        operands_for(queue, *routine, a.padded_size(), b.padded_size(), c.padded_size() * sizeof(float));
    pack(queue, p.a, a, at.first);
    pack(queue, p.b, b, at.second);
    queue.call(*routine, at);
    const auto* sums = static_cast<const float*>(at.result);
    for_indices(queue, p.m * p.n, [=] __device__(std::size_t i) { finish_product(p, i, sums[c.padded_index(i)]); });
    return true;
}

/// With `backward`, as in `pack_filters`: an input's gradient is a convolution too.
inline bool convolve_by_library(Queue& queue, Library* library, const Convolution sizes, const float* x, const float* w,
                                bool backward, const KernelEpilogue epilogue, float* y) {
    if (library == nullptr || !suits_a_library(sizes)) return false;
    const Problem problem = problem_of(Problem::Kind::convolution, sizes);
    const Routine* routine = library->routine_for(queue, problem);
    if (routine == nullptr) return false;

    const Padding in = cells_of(sizes.boards, sizes.inputs);
    const Padding out = cells_of(sizes.boards, sizes.outputs);
    const std::size_t filter_size = problem.n * taps * problem.k;
    const Operands at =
        operands_for(queue, *routine, in.padded_size(), filter_size, out.padded_size() * sizeof(__nv_bfloat16));
    pack(queue, x, in, at.first);
    for_indices(queue, filter_size, [=] __device__(std::size_t i) {
        const float weight = weight_of(sizes, w, backward, i / problem.k % taps, i % problem.k, i / problem.k / taps);
        static_cast<__nv_bfloat16*>(at.second)[i] = __nv_bfloat16(weight);
    });
    queue.call(*routine, at);
    const auto* sums = static_cast<const __nv_bfloat16*>(at.result);
    for_indices(queue, out.rows * out.columns, [=] __device__(std::size_t i) {
        y[i] = finished(static_cast<float>(sums[out.padded_index(i)]), epilogue, i % out.columns, i);
    });
    return true;
}

inline bool add_weight_gradient_by_library(Queue& queue, Library* library, const Convolution sizes, const float* x,
                                           const float* dy, float* dw) {
    if (library == nullptr || !suits_a_library(sizes)) return false;
    const Problem problem = problem_of(Problem::Kind::filter_gradient, sizes);
    const Routine* routine = library->routine_for(queue, problem);
    if (routine == nullptr) return false;

    const Padding in = cells_of(sizes.boards, sizes.inputs);
    const Padding out = cells_of(sizes.boards, sizes.outputs);
    const Operands at = operands_for(queue, *routine, in.padded_size(), out.padded_size(),
                                     problem.n * taps * problem.k * sizeof(__nv_bfloat16));
    pack(queue, x, in, at.first);
    pack(queue, dy, out, at.second);
    queue.call(*routine, at);
    const auto* sums = static_cast<const __nv_bfloat16*>(at.result);
    for_indices(queue, taps * sizes.inputs * sizes.outputs, [=] __device__(std::size_t i) {
        const std::size_t input = i / sizes.outputs % sizes.inputs;
        const std::size_t tap = i / sizes.outputs / sizes.inputs;
        dw[i] += static_cast<float>(sums[(i % sizes.outputs * taps + tap) * problem.k + input]);
    });
    return true;
}

}  // namespace chessrl::cuda
