#pragma once

#include "cuda/libraries.hpp"
#include "cuda/packing.cuh"
#include "cuda/product.cuh"

// Products by a library. Our kernels round the operands to bfloat16 in the workspace, the library works from there to
// there, and our kernels finish the result. So the library's pointers are the same from step to step.

namespace chessrl::cuda {

/// Below these sizes, the three launches that go with a library's call should cost more than it saves.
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

/// Returns false, having done nothing, if the product is for our own kernels. That depends only on its sizes and on the
/// library, never on a timing.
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

}  // namespace chessrl::cuda
