#pragma once

#include "cuda/convolution.cuh"
#include "cuda/libraries.hpp"
#include "cuda/packing.cuh"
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

/// Null if the convolution is for our own kernels.
inline const Routine* convolution_routine(Queue& queue, Library* library, Problem::Kind kind,
                                          const Convolution& sizes) {
    return library != nullptr && suits_a_library(sizes) ? library->routine_for(queue, problem_of(kind, sizes))
                                                        : nullptr;
}

inline std::size_t padded_filters(const Convolution& sizes) {
    return padded_channels(sizes.outputs) * taps * padded_channels(sizes.inputs);
}

/// Packs the filters as the second operand, and convolves the first. With `backward`, as in `pack_filters`: an input's
/// gradient is a convolution too.
inline void call_convolution(Queue& queue, const Routine& routine, const Convolution sizes, const float* w,
                             bool backward, const Operands at) {
    const std::size_t inputs = padded_channels(sizes.inputs);
    for_indices(queue, padded_filters(sizes), [=] __device__(std::size_t i) {
        const float weight = weight_of(sizes, w, backward, i / inputs % taps, i % inputs, i / inputs / taps);
        static_cast<__nv_bfloat16*>(at.second)[i] = __nv_bfloat16(weight);
    });
    queue.call(routine, at);
}

inline void unpack(Queue& queue, const Packed sums, const KernelEpilogue epilogue, float* y) {
    for_indices(queue, sums.sizes.rows * sums.sizes.columns,
                [=] __device__(std::size_t i) { y[i] = finished(sums.get(i), epilogue, i % sums.sizes.columns, i); });
}

/// The operands are the packed input and the packed gradient of the output.
inline void call_weight_gradient(Queue& queue, const Routine& routine, const Convolution sizes, const Operands& at,
                                 float* dw) {
    queue.call(routine, at);
    const auto* sums = static_cast<const __nv_bfloat16*>(at.result);
    const std::size_t inputs = padded_channels(sizes.inputs);
    for_indices(queue, taps * sizes.inputs * sizes.outputs, [=] __device__(std::size_t i) {
        const std::size_t input = i / sizes.outputs % sizes.inputs;
        const std::size_t tap = i / sizes.outputs / sizes.inputs;
        dw[i] += static_cast<float>(sums[(i % sizes.outputs * taps + tap) * inputs + input]);
    });
}

inline bool convolve_by_library(Queue& queue, Library* library, const Convolution sizes, const float* x, const float* w,
                                bool backward, const KernelEpilogue epilogue, float* y) {
    const Routine* routine = convolution_routine(queue, library, Problem::Kind::convolution, sizes);
    if (routine == nullptr) return false;

    const Padding in = cells_of(sizes.boards, sizes.inputs);
    const Padding out = cells_of(sizes.boards, sizes.outputs);
    const Operands at = operands_for(queue, *routine, in.padded_size(), padded_filters(sizes),
                                     out.padded_size() * sizeof(__nv_bfloat16));
    pack(queue, x, in, at.first);
    call_convolution(queue, *routine, sizes, w, backward, at);
    unpack(queue, {static_cast<__nv_bfloat16*>(at.result), out}, epilogue, y);
    return true;
}

inline bool add_weight_gradient_by_library(Queue& queue, Library* library, const Convolution sizes, const float* x,
                                           const float* dy, float* dw) {
    const Routine* routine = convolution_routine(queue, library, Problem::Kind::filter_gradient, sizes);
    if (routine == nullptr) return false;

    const Padding in = cells_of(sizes.boards, sizes.inputs);
    const Padding out = cells_of(sizes.boards, sizes.outputs);
    const Operands at = operands_for(queue, *routine, in.padded_size(), out.padded_size(),
                                     padded_filters(sizes) * sizeof(__nv_bfloat16));
    pack(queue, x, in, at.first);
    pack(queue, dy, out, at.second);
    call_weight_gradient(queue, *routine, sizes, at, dw);
    return true;
}

}  // namespace chessrl::cuda
