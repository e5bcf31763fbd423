#pragma once

#include "cuda/launch.cuh"

// Sums whose bits do not depend on the order in which threads run. Atomic float additions would.

namespace chessrl::cuda {

/// Two sums that are taken together.
struct __align__(8) Pair {
    float first = 0;
    float second = 0;

    __device__ void add(Pair other) {
        first += other.first;
        second += other.second;
    }
};

/// The sum of the pairs that a block's threads give. Only its first thread gets it.
__device__ inline Pair block_sum(Pair own) {
    constexpr unsigned fan = 16;
    static_assert(fan * fan == block_threads);
    __shared__ __align__(8) float shared[2 * block_threads];
    auto* sums = reinterpret_cast<Pair*>(shared);
    sums[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x < fan) {
        for (unsigned i = 1; i < fan; ++i) own.add(sums[i * fan + threadIdx.x]);
        sums[threadIdx.x] = own;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned i = 1; i < fan; ++i) own.add(sums[i]);
    }
    return own;
}

/// Calls `finish(row, sum)` with the sum of each row of parts[rows, count].
template <class Finish>
void finish_sums(Queue& queue, const Pair* parts, std::size_t rows, std::size_t count, Finish finish) {
    for_blocks(queue, rows, [=] __device__(std::size_t row) {
        Pair sum;
#pragma unroll 4
        for (std::size_t i = threadIdx.x; i < count; i += block_threads) sum.add(parts[row * count + i]);
        sum = block_sum(sum);
        if (threadIdx.x == 0) finish(row, sum);
    });
}

/// The parts in which `sum_columns` takes each column.
inline std::size_t parts_of_a_column(std::size_t rows) {
    constexpr std::size_t shortest_run = 32;
    constexpr std::size_t most_parts = 8192;
    return rows > 0 ? least(pieces(rows, shortest_run), most_parts) : 1;
}

/// Room in the workspace for each column's sum, which the `sum_columns` of these sizes leaves alone.
inline Pair* room_for_sums(Queue& queue, std::size_t rows, std::size_t width) {
    return static_cast<Pair*>(queue.workspace((1 + parts_of_a_column(rows)) * width * sizeof(Pair)));
}

/// Calls `finish(column, sum)` with each column's sum of `term(index, column)` over the rows.
template <class Term, class Finish>
void sum_columns(Queue& queue, std::size_t rows, std::size_t width, Term term, Finish finish) {
    const std::size_t count = parts_of_a_column(rows);
    Pair* parts = room_for_sums(queue, rows, width) + width;
    for_indices(queue, count * width, [=] __device__(std::size_t i) {
        const std::size_t column = i % width;
        Pair sum;
#pragma unroll 8
        for (std::size_t at = i; at < rows * width; at += count * width) sum.add(term(at, column));
        if (count == 1) return finish(column, sum);
        parts[column * count + i / width] = sum;
    });
    if (count > 1) finish_sums(queue, parts, width, count, finish);
}

/// Additions from many threads to scattered places. They are made in fixed point, where their order does not matter:
/// to 2^-36, and for sums within 2^27.
struct Scatter {
    static constexpr float scale = 0x1p36F;

    unsigned long long* sums;
    float* target;

    __device__ void add(std::size_t at, float term) const {
        if (fabsf(term) < 0x1p26F) {
            atomicAdd(sums + at, static_cast<unsigned long long>(llrintf(term * scale)));
        } else {
            target[at] = NAN;
        }
    }
};

/// Runs `body(i, scatter)` for each i below `count`, and adds what it scatters to the `size` floats of `target`.
template <class Body>
void scatter(Queue& queue, float* target, std::size_t size, std::size_t count, Body body) {
    const Scatter to{static_cast<unsigned long long*>(queue.workspace(size * sizeof(long long))), target};
    for_indices(queue, size, [=] __device__(std::size_t i) { to.sums[i] = 0; });
    for_indices(queue, count, [=] __device__(std::size_t i) { body(i, to); });
    for_indices(queue, size, [=] __device__(std::size_t i) {
        target[i] += static_cast<float>(static_cast<long long>(to.sums[i])) / Scatter::scale;
    });
}

/// Adds the `count` arrays of `parts` to `target`, in their order.
inline void add_parts(Queue& queue, const float* parts, std::size_t count, float* target, std::size_t size) {
    for_indices(queue, size, [=] __device__(std::size_t i) {
        float sum = 0;
        for (std::size_t part = 0; part < count; ++part) sum += parts[part * size + i];
        target[i] += sum;
    });
}

}  // namespace chessrl::cuda
