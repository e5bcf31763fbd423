#pragma once

#include "cuda/packing.cuh"
#include "cuda/sums.cuh"

// Passes over packed boards. Their time is that of moving the bytes, so a thread takes 16 bytes at once, and asks for
// several such pieces before it uses the first. It keeps to the same eight channels, whose factors stay in registers.

namespace chessrl::cuda {

inline constexpr int octet = 8;

/// Eight channels of one cell.
struct __align__(16) Octet {
    __nv_bfloat16 values[octet];

    __device__ float operator[](int i) const { return static_cast<float>(values[i]); }
    __device__ void set(int i, float value) { values[i] = __nv_bfloat16(value); }
};

/// How the blocks and threads share out a matrix of octets. It depends only on the sizes, and so do the sums' bits.
struct Sweep {
    static constexpr std::size_t most_channels = std::size_t{block_threads} * octet;
    /// The rows that a thread asks for together.
    static constexpr unsigned depth = 4;

    explicit Sweep(const Padding& sizes)
        : rows(sizes.rows),
          padded_rows(sizes.padded_rows),
          groups(sizes.padded_columns / octet),
          lanes(block_threads / groups),
          block_rows(pieces(padded_rows, 2 * blocks_to_fill_a_card * lanes * depth) * lanes * depth),
          blocks(pieces(padded_rows, block_rows)) {}

    /// The first of the calling thread's channels.
    __device__ unsigned channel() const { return threadIdx.x % groups * octet; }

    /// Calls `use(index, is_padding, load(index))` for each octet that the calling thread has in this block.
    template <class Load, class Use>
    __device__ void visit(std::size_t block, Load load, Use use) const {
        if (threadIdx.x >= lanes * groups) return;
        const std::size_t end = least((block + 1) * block_rows, padded_rows) * groups;
        const unsigned step = lanes * groups;
        for (std::size_t at = block * block_rows * groups + threadIdx.x; at < end; at += std::size_t{step} * depth) {
            decltype(load(at)) loaded[depth];
#pragma unroll
            for (unsigned i = 0; i < depth; ++i) loaded[i] = load(least(at + std::size_t{i} * step, end - 1));
#pragma unroll
            for (unsigned i = 0; i < depth; ++i) {
                const std::size_t index = at + std::size_t{i} * step;
                if (index < end) use(index, index >= rows * groups, loaded[i]);
            }
        }
    }

    std::size_t rows;
    std::size_t padded_rows;
    /// The octets in a row, and the rows that a block's threads cover side by side.
    unsigned groups;
    unsigned lanes;
    std::size_t block_rows;
    std::size_t blocks;
};

/// Adds up the threads' sums for each channel, and writes them as this block's column of parts[channels, blocks].
__device__ inline void store_block_sums(const Sweep& sweep, const Pair* sums, std::size_t block, Pair* parts) {
    // The padding spreads a thread's eight sums over the memory's banks.
    constexpr unsigned stride = block_threads + 2;
    __shared__ __align__(8) float shared[2 * octet * stride];
    auto* of_threads = reinterpret_cast<Pair*>(shared);
#pragma unroll
    for (int i = 0; i < octet; ++i) of_threads[i * stride + threadIdx.x] = sums[i];
    __syncthreads();
    for (unsigned channel = threadIdx.x; channel < sweep.groups * octet; channel += block_threads) {
        Pair total;
        for (unsigned lane = 0; lane < sweep.lanes; ++lane)
            total.add(of_threads[channel % octet * stride + lane * sweep.groups + channel / octet]);
        parts[channel * sweep.blocks + block] = total;
    }
}

/// Sums over the cells. `add(index, load(index), sums)` adds an octet's terms to the eight sums of its channels, and
/// `finish(channel, sum)` then runs once for each channel, the padding included.
///
/// The blocks go through the boards from the last to the first. The kernels before and after this one go forwards, so
/// each starts on what the card's cache still holds.
template <class Load, class Add, class Finish>
void sum_channels(Queue& queue, const Sweep sweep, Load load, Add add, Finish finish) {
    const std::size_t channels = std::size_t{sweep.groups} * octet;
    auto* parts = static_cast<Pair*>(queue.workspace(channels * sweep.blocks * sizeof(Pair)));
    for_blocks(queue, sweep.blocks, [=] __device__(std::size_t turn) {
        const std::size_t block = sweep.blocks - 1 - turn;
        Pair sums[octet];
        sweep.visit(block, load,
                    [&](std::size_t at, bool /*is_padding*/, const auto& loaded) { add(at, loaded, sums); });
        store_block_sums(sweep, sums, block, parts);
    });
    finish_sums(queue, parts, channels, sweep.blocks, finish);
}

}  // namespace chessrl::cuda
