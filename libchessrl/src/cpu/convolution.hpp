#pragma once

#include "cpu/host_backend.hpp"
#include "cpu/lone_convolution.hpp"
#include "cpu/product.hpp"

// Transformed weights are four times as large as plain ones and would not stay in the cache, so they are made where
// they are used. Each product is one chain of fused multiply-adds in the order of the input channels, so a board's
// outputs do not depend on the batch.

namespace chessrl::cpu::CHESSRL_ISA::winograd {

/// Boards that are transformed together. It fixes the order of the sums in the weights' gradient.
inline constexpr std::size_t block_boards = 12;

inline std::size_t vectors_of(std::size_t columns) { return (columns + Lanes::width - 1) / Lanes::width; }

/// The floats of workspace for a block of boards.
inline std::size_t block_room(const Convolution& c) {
    const std::size_t tiles = board_tiles * least(c.boards, block_boards);
    return Spectrum::size(tiles, c.inputs) + Spectrum::size(tiles, tile_columns) + side * c.inputs * tile_columns;
}

/// A block's part of the workspace, for one panel of `tile_columns` output channels at a time.
struct Block {
    Block(const Convolution& c, std::size_t boards, float* room)
        : outputs{room, board_tiles * boards, tile_columns},
          weights(room + Spectrum::size(outputs.tiles, tile_columns)),
          inputs{weights + side * c.inputs * tile_columns, outputs.tiles, c.inputs} {}

    /// One row of points: [side, inputs, tile_columns].
    [[nodiscard]] float* weights_at(std::size_t j, std::size_t input = 0) const {
        return weights + (j * inputs.width + input) * tile_columns;
    }

    Spectrum outputs;
    float* weights;
    Spectrum inputs;
};

/// c[rows, tile_columns] = a b, where b is [depth, tile_columns].
inline void multiply_panel(Tile tile, std::size_t rows, std::size_t columns) {
    static constexpr float zeros[tile_columns] = {};
    tile.b_step = tile.c_row = tile_columns;
    tile.start = zeros;
    for (std::size_t row = 0; row < rows; row += tile_rows) {
        multiply_tile(tile, least(tile_rows, rows - row), vectors_of(columns));
        tile.a += tile_rows * tile.a_row;
        tile.c += tile_rows * tile_columns;
    }
}

/// A panel's products for many boards, which share each row of transformed weights.
[[gnu::flatten]] inline void multiply_block(const Convolution& c, const Block block, const float* w,
                                            std::size_t columns) {
    const std::size_t step = c.inputs * c.outputs;
    if (columns % Lanes::width != 0) __builtin_memset(block.weights, 0, side * c.inputs * tile_columns * sizeof(float));
    for (std::size_t i = 0; i < side; ++i) {
        for (std::size_t input = 0; input < block.inputs.width; ++input) {
            const float* filters = w + input * c.outputs;
            for_lanes(columns, [&]<class L>(L, std::size_t column) {
                typename L::Vec u[side];
                from_weights<L>(filters + column, step, i, u);
#pragma GCC unroll 6
                for (std::size_t j = 0; j < side; ++j) L::store(block.weights_at(j, input) + column, u[j]);
            });
        }
        for (std::size_t j = 0; j < side; ++j) {
            multiply_panel({block.inputs.at(i * side + j), c.inputs, 1, block.weights_at(j), 0, c.inputs, nullptr, 0,
                            block.outputs.at(i * side + j), 0},
                           block.inputs.tiles, columns);
        }
    }
}

/// The output channels [first, last) of one block of boards.
inline void convolve_block(const Convolution& c, const float* x, const float* w, KernelEpilogue epilogue, float* y,
                           std::size_t first, std::size_t last, float* room) {
    const Block block(c, c.boards, room);
    analyse<true>(x, c.inputs, c.inputs, block.inputs);
    for (std::size_t column = first; column < last; column += tile_columns) {
        const std::size_t columns = least(tile_columns, last - column);
        multiply_block(c, block, w + column, columns);
        synthesise(block.outputs, columns, shifted(epilogue, column, column), y + column, c.outputs);
    }
}

inline bool is_lone(const Convolution& c) {
    return c.boards <= 2 && c.inputs % lone_depth == 0 && c.outputs % Lanes::width == 0;
}

/// The floats of workspace for `convolve`.
inline std::size_t room_for(const Convolution& c) { return block_room(c) + lone_room(c); }

/// Threads share out blocks of boards, or the output channels of a few boards. `room` is for the calling thread.
inline void convolve(const Convolution& c, const float* x, const float* w, const KernelEpilogue& epilogue, float* y,
                     Executor* executor, float* room) {
    const std::size_t workers = executor != nullptr ? executor->workers() : 1;
    const std::size_t rounds = (c.boards + workers * block_boards - 1) / (workers * block_boards);
    const std::size_t even = (c.boards + rounds * workers - 1) / (rounds * workers);  // so that threads end together
    const std::size_t size = is_lone(c) ? 1 : least(block_boards, c.boards <= block_boards ? c.boards : even);
    const std::size_t blocks = (c.boards + size - 1) / size;
    const std::size_t panels = (c.outputs + tile_columns - 1) / tile_columns;
    const std::size_t parts = blocks < workers ? least(workers, panels) : 1;
    const auto run = [&](std::size_t task, int /*worker*/) {
        const std::size_t board = task / parts * size;
        const std::size_t first = task % parts * panels / parts * tile_columns;
        const std::size_t last = least(c.outputs, (task % parts + 1) * panels / parts * tile_columns);
        const std::size_t at = board * board_cells * c.outputs;
        (is_lone(c) ? convolve_lone : convolve_block)({least(size, c.boards - board), c.inputs, c.outputs},
                                                      x + board * board_cells * c.inputs, w, shifted(epilogue, 0, at),
                                                      y + at, first, last, workers > 1 ? workspace(room_for(c)) : room);
    };
    if (executor != nullptr && workers > 1) {
        executor->for_each(blocks * parts, run);
    } else {
        for (std::size_t task = 0; task < blocks; ++task) run(task, 0);
    }
}

/// The gradient of the inputs is a convolution too, with each filter turned round and the channels swapped.
inline void add_input_gradient(const Convolution& c, const float* w, const float* dy, float* dx) {
    constexpr std::size_t stripe = 16;
    const Convolution reverse{c.boards, c.outputs, c.inputs};
    const std::size_t step = c.inputs * c.outputs;
    float* room = workspace(room_for(reverse) + 9 * step);
    float* turned = room + room_for(reverse);
    for (std::size_t tap = 0; tap < 9; ++tap) {
        for (std::size_t first = 0; first < c.inputs; first += stripe) {
            const std::size_t count = least(stripe, c.inputs - first);
            for (std::size_t output = 0; output < c.outputs; ++output) {
                const float* from = w + tap * step + first * c.outputs + output;
                float* to = turned + (8 - tap) * step + output * c.inputs + first;
                for (std::size_t i = 0; i < count; ++i) to[i] = from[i * c.outputs];
            }
        }
    }
    convolve(reverse, dy, turned, {.residual = dx}, dx, nullptr, room);
}

[[gnu::flatten]] inline void add_weight_gradient(const Convolution c, const float* x, const float* dy, float* dw) {
    float* room = workspace(block_room(c));
    for (std::size_t board = 0; board < c.boards; board += block_boards) {
        const Block block(c, least(block_boards, c.boards - board), room);
        analyse<true>(x + board * board_cells * c.inputs, c.inputs, c.inputs, block.inputs);
        for (std::size_t first = 0; first < c.outputs; first += tile_columns) {
            const std::size_t columns = least(tile_columns, c.outputs - first);
            if (columns % Lanes::width != 0)
                __builtin_memset(room, 0, Spectrum::size(block.outputs.tiles, tile_columns) * sizeof(float));
            analyse<false>(dy + board * board_cells * c.outputs + first, c.outputs, columns, block.outputs);
            for (std::size_t i = 0; i < side; ++i) {
                for (std::size_t j = 0; j < side; ++j) {
                    multiply_panel({block.inputs.at(i * side + j), 1, c.inputs, block.outputs.at(i * side + j), 0,
                                    block.inputs.tiles, nullptr, 0, block.weights_at(j), 0},
                                   c.inputs, columns);
                }
                for (std::size_t input = 0; input < c.inputs; ++input) {
                    for_lanes(columns, [&]<class L>(L, std::size_t column) {
                        typename L::Vec u[side];
#pragma GCC unroll 6
                        for (std::size_t j = 0; j < side; ++j) u[j] = L::load(block.weights_at(j, input) + column);
                        add_to_weights<L>(u, i, dw + input * c.outputs + first + column, c.inputs * c.outputs);
                    });
                }
            }
        }
    }
}

}  // namespace chessrl::cpu::CHESSRL_ISA::winograd
