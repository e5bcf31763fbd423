#pragma once

#include <cuda_runtime.h>

#include <chessrl/backend/backend.hpp>

#include "cuda/queue.hpp"

// Kernels are lambdas. No result depends on the grid or on the order in which blocks run.

namespace chessrl::cuda {

inline constexpr unsigned block_threads = 256;
inline constexpr unsigned warp_threads = 32;
inline constexpr std::size_t blocks_to_fill_a_card = 512;

__host__ __device__ constexpr std::size_t pieces(std::size_t count, std::size_t size) {
    return (count + size - 1) / size;
}
__host__ __device__ constexpr std::size_t least(std::size_t a, std::size_t b) { return a < b ? a : b; }

template <class Body>
struct Task {
    std::size_t count;
    Body body;
};

template <class Body>
__global__ void __launch_bounds__(block_threads) on_indices(const void* memory) {
    const Task<Body> task = *static_cast<const Task<Body>*>(memory);
    const std::size_t stride = std::size_t{gridDim.x} * block_threads;
    for (std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x; i < task.count; i += stride)
        task.body(i);
}

template <class Body>
__global__ void __launch_bounds__(block_threads) on_blocks(const void* memory) {
    const Task<Body> task = *static_cast<const Task<Body>*>(memory);
    for (std::size_t block = blockIdx.x; block < task.count; block += gridDim.x) {
        task.body(block);
        __syncthreads();
    }
}

template <class Body>
void enqueue(Queue& queue, Kernel kernel, const Task<Body>& task, std::size_t blocks) {
    static_assert(sizeof task <= Queue::task_bytes);
    queue.launch(kernel, &task, sizeof task, blocks, block_threads);
}

/// Runs `body(i)` on one thread for each i below `count`.
template <class Body>
void for_indices(Queue& queue, std::size_t count, Body body) {
    enqueue(queue, on_indices<Body>, Task<Body>{count, body}, pieces(count, block_threads));
}

/// Runs `body(block)` on all the threads of a block, for each block below `count`.
template <class Body>
void for_blocks(Queue& queue, std::size_t count, Body body) {
    enqueue(queue, on_blocks<Body>, Task<Body>{count, body}, count);
}

}  // namespace chessrl::cuda
