#pragma once

#include "cuda/launch.cuh"

// Sums whose bits do not depend on the order in which threads run. Atomic float additions would.

namespace chessrl::cuda {

/// Two sums that are taken together.
struct Pair {
    float first = 0;
    float second = 0;

    __device__ void add(Pair other) {
        first += other.first;
        second += other.second;
    }
};

/// Each column's sum of `term(index, column)` over the rows, by a tree. It lies in the workspace.
template <class Term>
Pair* sum_columns(Queue& queue, std::size_t rows, std::size_t width, Term term) {
    constexpr std::size_t fan = 32;
    std::size_t slabs = rows > 0 ? pieces(rows, fan) : 1;
    Pair* sums = static_cast<Pair*>(queue.workspace(slabs * width * sizeof(Pair)));
    for_indices(queue, slabs * width, [=] __device__(std::size_t i) {
        const std::size_t column = i % width;
        Pair sum;
        for (std::size_t at = i; at < rows * width; at += slabs * width) sum.add(term(at, column));
        sums[i] = sum;
    });
    while (slabs > 1) {
        const std::size_t size = slabs * width;
        slabs = pieces(slabs, fan);
        for_indices(queue, slabs * width, [=] __device__(std::size_t i) {
            Pair sum;
            for (std::size_t at = i; at < size; at += slabs * width) sum.add(sums[at]);
            sums[i] = sum;
        });
    }
    return sums;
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
