#pragma once

#include "cuda/activations.cuh"
#include "cuda/sums.cuh"
#include "cuda/tiles.cuh"

// 3 x 3 convolutions on two boards at a time, held whole in shared memory inside a frame of zeros. The two are
// interleaved cell by cell, so one rank of both is a tile's 16 rows, and each tap is the same tile moved along. No
// patches are copied, and no row of a tile is wasted.

namespace chessrl::cuda {

inline constexpr int side = board_side;
inline constexpr int taps = 9;

/// `Channels` channels of two boards, with a frame of `Frame` cells.
template <class T, int Channels, int Frame>
struct BoardPair {
    static constexpr int framed = side + 2 * Frame;
    /// The padding spreads a tile's rows over the memory's banks.
    static constexpr int stride = Channels + 8;

    /// Zeros stand for the boards and channels that x lacks.
    __device__ void load(const float* x, std::size_t boards, std::size_t channels, std::size_t pair,
                         std::size_t first_channel) {
        for (int i = threadIdx.x; i < 2 * framed * framed * Channels; i += block_threads) {
            const int row = i / Channels;
            const int rank = row / 2 / framed - Frame;
            const int file = row / 2 % framed - Frame;
            const std::size_t board = 2 * pair + row % 2;
            const std::size_t channel = first_channel + i % Channels;
            const bool there =
                rank >= 0 && rank < side && file >= 0 && file < side && board < boards && channel < channels;
            values[row * stride + i % Channels] =
                T(there ? x[(board * board_cells + rank * side + file) * channels + channel] : 0.0F);
        }
    }

    /// The tile of 16 channels that a tap sees from one rank.
    __device__ const T* at(int rank, int tap, int channel) const {
        return values + 2 * ((rank + tap / 3) * framed + tap % 3) * stride + channel;
    }

    __align__(32) T values[2 * framed * framed * stride];
};

/// A warp makes 32 outputs for half of the ranks, so a block makes 128.
inline constexpr int warp_outputs = 2 * tile;
inline constexpr int block_outputs = block_warps / 2 * warp_outputs;

/// Weights [taps, inputs, outputs] as operands, padded with zeros to whole tiles.
template <class T>
struct Filters {
    T* values;
    std::size_t inputs;
    std::size_t outputs;
};

/// Zero beyond the weights' edges. With `backward`, it is a weight of the convolution that takes an output's gradient
/// to the input's.
__device__ inline float weight_of(const Convolution& sizes, const float* w, bool backward, std::size_t tap,
                                  std::size_t input, std::size_t output) {
    if (input >= sizes.inputs || output >= sizes.outputs) return 0;
    return backward ? w[((taps - 1 - tap) * sizes.outputs + output) * sizes.inputs + input]
                    : w[(tap * sizes.inputs + input) * sizes.outputs + output];
}
template <class T>
Filters<T> pack_filters(Queue& queue, const Convolution sizes, const float* w, bool backward) {
    Filters<T> packed{nullptr, pieces(sizes.inputs, tile) * tile, pieces(sizes.outputs, warp_outputs) * warp_outputs};
    const std::size_t size = taps * packed.inputs * packed.outputs;
    packed.values = static_cast<T*>(queue.workspace(size * sizeof(T)));
    for_indices(queue, size, [=] __device__(std::size_t i) {
        const std::size_t output = i % packed.outputs;
        const std::size_t input = i / packed.outputs % packed.inputs;
        const std::size_t tap = i / packed.outputs / packed.inputs;
        packed.values[i] = T(weight_of(sizes, w, backward, tap, input, output));
    });
    return packed;
}

template <class T>
__device__ void convolve_pair(const Convolution& sizes, const float* x, const Filters<T>& filters,
                              const KernelEpilogue& epilogue, float* y, std::size_t block) {
    constexpr int slice = 128 / sizeof(T);
    constexpr int ranks = side / 2;
    __shared__ BoardPair<T, slice, 1> boards;
    const std::size_t pair = block / pieces(sizes.outputs, block_outputs);
    const std::size_t first = block % pieces(sizes.outputs, block_outputs) * block_outputs + warp() / 2 * warp_outputs;
    const int first_rank = warp() % 2 * ranks;

    typename Tiles<T>::Sum sums[2 * ranks];
    for (auto& sum : sums) Tiles<T>::clear(sum);
    for (std::size_t start = 0; start < filters.inputs; start += slice) {
        boards.load(x, sizes.boards, sizes.inputs, pair, start);
        __syncthreads();
        for (int input = 0; first < filters.outputs && input < slice && start + input < filters.inputs; input += tile) {
#pragma unroll 1
            for (int tap = 0; tap < taps; ++tap) {
                const T* w = filters.values + (tap * filters.inputs + start + input) * filters.outputs + first;
                const auto low = Tiles<T>::right(w, static_cast<int>(filters.outputs));
                const auto high = Tiles<T>::right(w + tile, static_cast<int>(filters.outputs));
#pragma unroll
                for (int rank = 0; rank < ranks; ++rank) {
                    const auto cells = Tiles<T>::left(boards.at(first_rank + rank, tap, input), boards.stride);
                    Tiles<T>::add(sums[2 * rank], cells, low);
                    Tiles<T>::add(sums[2 * rank + 1], cells, high);
                }
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 2 * ranks; ++i) {
        for_elements<T>(sums[i], [&](int row, int column, float sum) {
            const std::size_t board = 2 * pair + row % 2;
            const std::size_t output = first + i % 2 * tile + column;
            const std::size_t at =
                (board * board_cells + (first_rank + i / 2) * side + row / 2) * sizes.outputs + output;
            if (board < sizes.boards && output < sizes.outputs) y[at] = finished(sum, epilogue, output, at);
        });
    }
}

template <class T>
void convolve_boards(Queue& queue, const Convolution sizes, const float* x, const float* w, bool backward,
                     const KernelEpilogue epilogue, float* y) {
    const Filters<T> filters = pack_filters<T>(queue, sizes, w, backward);
    for_blocks(queue, pieces(sizes.boards, 2) * pieces(sizes.outputs, block_outputs),
               [=] __device__(std::size_t block) { convolve_pair<T>(sizes, x, filters, epilogue, y, block); });
}

/// For the weights' gradient, a block has this many inputs and outputs: fewer in floats, which take more of the 48 KiB
/// of shared memory. A warp has one tile of them for all nine taps, over some of the ranks.
template <class T>
struct GradientBlock {
    static constexpr int inputs = 64 / sizeof(T);
    static constexpr int outputs = 128 / sizeof(T);
    static constexpr int tiles = inputs / tile * outputs / tile;
    static constexpr int rank_groups = block_warps / tiles;
};

/// Writes what every `shares`th pair of boards gives to the `parts`, of which a share has one for each group of ranks.
template <class T>
__device__ void weight_gradient_share(const Convolution& sizes, const float* x, const float* dy, float* parts,
                                      std::size_t shares, std::size_t block) {
    using Block = GradientBlock<T>;
    __shared__ BoardPair<T, Block::inputs, 1> inputs;
    __shared__ BoardPair<T, Block::outputs, 0> gradients;
    const std::size_t columns = pieces(sizes.outputs, Block::outputs);
    const std::size_t rows = pieces(sizes.inputs, Block::inputs);
    const std::size_t first_output = block % columns * Block::outputs;
    const std::size_t first_input = block / columns % rows * Block::inputs;
    const std::size_t share = block / columns / rows;
    const int across = warp() % Block::tiles * tile % Block::outputs;
    const int down = warp() % Block::tiles * tile / Block::outputs * tile;
    const int group = warp() / Block::tiles;

    typename Tiles<T>::Sum sums[taps];
    for (auto& sum : sums) Tiles<T>::clear(sum);
    for (std::size_t pair = share; 2 * pair < sizes.boards; pair += shares) {
        inputs.load(x, sizes.boards, sizes.inputs, pair, first_input);
        gradients.load(dy, sizes.boards, sizes.outputs, pair, first_output);
        __syncthreads();
#pragma unroll 1
        for (int rank = group; rank < side; rank += Block::rank_groups) {
            const auto cells = Tiles<T>::right(gradients.at(rank, 0, across), gradients.stride);
#pragma unroll
            for (int tap = 0; tap < taps; ++tap)
                Tiles<T>::add(sums[tap], Tiles<T>::transposed_left(inputs.at(rank, tap, down), inputs.stride), cells);
        }
        __syncthreads();
    }
    const std::size_t part = share * Block::rank_groups + group;
#pragma unroll
    for (int tap = 0; tap < taps; ++tap) {
        for_elements<T>(sums[tap], [&](int row, int column, float sum) {
            const std::size_t input = first_input + down + row;
            const std::size_t output = first_output + across + column;
            if (input < sizes.inputs && output < sizes.outputs)
                parts[((part * taps + tap) * sizes.inputs + input) * sizes.outputs + output] = sum;
        });
    }
}

template <class T>
void add_weight_gradient(Queue& queue, const Convolution sizes, const float* x, const float* dy, float* dw) {
    using Block = GradientBlock<T>;
    const std::size_t blocks = pieces(sizes.inputs, Block::inputs) * pieces(sizes.outputs, Block::outputs);
    const std::size_t shares = least(pieces(sizes.boards, 4), pieces(blocks_to_fill_a_card, blocks));
    const std::size_t size = taps * sizes.inputs * sizes.outputs;
    const std::size_t count = shares * Block::rank_groups;
    auto* parts = static_cast<float*>(queue.workspace(count * size * sizeof(float)));
    for_blocks(queue, shares * blocks,
               [=] __device__(std::size_t block) { weight_gradient_share<T>(sizes, x, dy, parts, shares, block); });
    add_parts(queue, parts, count, dw, size);
}

}  // namespace chessrl::cuda
