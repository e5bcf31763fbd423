#pragma once

#include "cpu/winograd.hpp"

// The convolution of a single board. With only four tiles to share a transformed weight, storing it would cost more
// than using it, so here it never leaves the registers.

namespace chessrl::cpu::CHESSRL_ISA::winograd {

inline constexpr std::size_t lone_tiles = Lanes::width == 8 ? 2 : board_tiles;  // AVX2 has half as many registers
/// Input channels whose weights are used up while the next ones are fetched.
inline constexpr std::size_t lone_depth = 16;

inline std::size_t lone_room(const Convolution& c) {
    return Spectrum::size(board_tiles, c.inputs) + Spectrum::size(board_tiles, c.outputs) +
           points * board_tiles * lone_depth;
}

/// Adds `lone_depth` input channels to one vector of outputs in one row of points. `v` is [side, board_tiles,
/// lone_depth]. Between them, the six rows fetch `lone_depth` vectors of each of the nine taps from `ahead`.
template <std::size_t Row>
[[gnu::noinline, gnu::flatten]] void multiply_lone_row(const Convolution& c, const float* v, const float* w,
                                                       const Spectrum m, const float* ahead) {
    constexpr std::size_t count = side * lone_tiles;
    const std::size_t outputs = c.outputs;
    const std::size_t step = c.inputs * outputs;
    Lanes::Vec sums[count];
#pragma GCC unroll 24
    for (std::size_t n = 0; n < count; ++n) sums[n] = Lanes::load(m.at(Row * side + n / lone_tiles, n % lone_tiles));
#pragma GCC unroll 1
    for (std::size_t k = 0; k < lone_depth; ++k, ++v, w += outputs, ahead += Lanes::width) {
        constexpr std::size_t tap = 3 * Row / 2;
        __builtin_prefetch(ahead + tap * step, 0, 2);
        if constexpr (Row % 2 == 1) __builtin_prefetch(ahead + (tap + 1) * step, 0, 2);
        Lanes::Vec u[side];
        from_weights<Lanes>(w, step, Row, u);
#pragma GCC unroll 24
        for (std::size_t n = 0; n < count; ++n) {
            const Lanes::Vec input(v[(n / lone_tiles * board_tiles + n % lone_tiles) * lone_depth]);
            sums[n] = Lanes::fma(input, u[n / lone_tiles], sums[n]);
        }
    }
#pragma GCC unroll 24
    for (std::size_t n = 0; n < count; ++n) Lanes::store(m.at(Row * side + n / lone_tiles, n % lone_tiles), sums[n]);
}

/// The output channels [first, last) of one board. The channels must fill whole vectors and `lone_depth`s.
inline void convolve_lone(const Convolution& c, const float* x, const float* w, KernelEpilogue epilogue, float* y,
                          std::size_t first, std::size_t last, float* room) {
    const Spectrum inputs{room, board_tiles, c.inputs};
    const Spectrum outputs{room + Spectrum::size(board_tiles, c.inputs), board_tiles, last - first};
    float* slice = outputs.data + Spectrum::size(board_tiles, outputs.width);
    analyse<true>(x, c.inputs, c.inputs, inputs);
    __builtin_memset(outputs.data, 0, Spectrum::size(board_tiles, outputs.width) * sizeof(float));
    for (std::size_t input = 0; input < c.inputs; input += lone_depth) {
        for (std::size_t n = 0; n < points * board_tiles; ++n)
            __builtin_memcpy(slice + n * lone_depth, inputs.at(n / board_tiles, n % board_tiles) + input,
                             lone_depth * sizeof(float));
        const float* next = w + (input + lone_depth) % c.inputs * c.outputs;
        for (std::size_t column = first; column < last; column += Lanes::width) {
            for (std::size_t n = 0; n < side * board_tiles; n += lone_tiles) {
                const std::size_t row = n / board_tiles;
                const std::size_t tile = n % board_tiles;
                with_count<side>(row + 1, [&]<std::size_t Rows>(Count<Rows>) {
                    multiply_lone_row<Rows - 1>(
                        c, slice + (row * side * board_tiles + tile) * lone_depth, w + input * c.outputs + column,
                        {outputs.at(0, tile) + column - first, board_tiles, outputs.width}, next + column * lone_depth);
                });
            }
        }
    }
    synthesise(outputs, outputs.width, shifted(epilogue, first, first), y + first, c.outputs);
}

}  // namespace chessrl::cpu::CHESSRL_ISA::winograd
