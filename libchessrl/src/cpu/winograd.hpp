#pragma once

#include "cpu/activations.hpp"

// The transforms of Winograd's F(4x4, 3x3) (Lavin and Gray). Four tiles cover a board, and each takes 36 products for
// a pair of channels where the direct sum takes 144. The fractions of the weights' transform are moved to the inputs'.

namespace chessrl::cpu::CHESSRL_ISA::winograd {

inline constexpr std::size_t side = 6;
inline constexpr std::size_t points = side * side;
inline constexpr std::size_t board_tiles = 4;

/// A matrix [tiles, width] for each of the 36 points.
struct Spectrum {
    /// The matrices lie a cache line further apart than they must, so that they fall into different sets.
    static constexpr std::size_t size(std::size_t tiles, std::size_t width) { return points * (tiles * width + 16); }

    float* data;
    std::size_t tiles;
    std::size_t width;

    [[nodiscard]] CHESSRL_INLINE float* at(std::size_t point, std::size_t tile = 0) const {
        return data + point * (tiles * width + 16) + tile * width;
    }
};

template <class L, class V>
CHESSRL_INLINE void from_inputs(const V* d, V* t) {
    const V a = L::fma(V(-4.0F), d[2], d[4]);
    const V b = L::fma(V(-4.0F), d[1], d[3]);
    const V c = d[4] - d[2];
    const V e = d[3] - d[1];
    t[0] = L::fma(V(0.25F), c, d[0] - d[2]);
    t[1] = (a + b) * V(-1.0F / 6);
    t[2] = (a - b) * V(-1.0F / 6);
    t[3] = L::fma(V(2.0F), e, c) * V(1.0F / 24);
    t[4] = L::fma(V(-2.0F), e, c) * V(1.0F / 24);
    t[5] = L::fma(V(-4.0F), e, d[5] - d[3]);
}

template <class L, class V>
CHESSRL_INLINE void to_outputs(const V* m, V* y) {
    const V near_sum = m[1] + m[2];
    const V near_gap = m[1] - m[2];
    const V far_sum = m[3] + m[4];
    const V far_gap = m[3] - m[4];
    y[0] = m[0] + near_sum + far_sum;
    y[1] = L::fma(V(2.0F), far_gap, near_gap);
    y[2] = L::fma(V(4.0F), far_sum, near_sum);
    y[3] = L::fma(V(8.0F), far_gap, near_gap) + m[5];
}

/// The transpose of `to_outputs`.
template <class L, class V>
CHESSRL_INLINE void from_outputs(const V* y, V* m) {
    const V even = L::fma(V(4.0F), y[2], y[0]);
    const V odd = L::fma(V(4.0F), y[3], y[1]);
    m[0] = y[0];
    m[1] = (y[0] + y[2]) + (y[1] + y[3]);
    m[2] = (y[0] + y[2]) - (y[1] + y[3]);
    m[3] = L::fma(V(2.0F), odd, even);
    m[4] = L::fma(V(-2.0F), odd, even);
    m[5] = y[3];
}

/// What each of the filter's three rows counts in a row of points.
inline constexpr float filter_rows[side][3] = {{1, 0, 0}, {1, 1, 1}, {1, -1, 1}, {1, 2, 4}, {1, -2, 4}, {0, 0, 1}};

/// One row of points, from the nine weights that lie `step` apart.
template <class L, class V>
CHESSRL_INLINE void from_weights(const float* w, std::size_t step, std::size_t row, V* u) {
    V g[3];
#pragma GCC unroll 3
    for (std::size_t j = 0; j < 3; ++j) {
        g[j] = L::load(w + (row == side - 1 ? 6 + j : j) * step);
        if (row == 0 || row == side - 1) continue;
        g[j] = L::fma(V(filter_rows[row][1]), L::load(w + (3 + j) * step), g[j]);
        g[j] = L::fma(V(filter_rows[row][2]), L::load(w + (6 + j) * step), g[j]);
    }
    const V far = L::fma(V(4.0F), g[2], g[0]);
    u[0] = g[0];
    u[1] = (g[0] + g[2]) + g[1];
    u[2] = (g[0] + g[2]) - g[1];
    u[3] = L::fma(V(2.0F), g[1], far);
    u[4] = L::fma(V(-2.0F), g[1], far);
    u[5] = g[2];
}

/// Adds the transpose of `from_weights`.
template <class L, class V>
CHESSRL_INLINE void add_to_weights(const V* u, std::size_t row, float* w, std::size_t step) {
    const V near = u[1] + u[2];
    const V far = u[3] + u[4];
    const V g[3] = {u[0] + near + far, L::fma(V(2.0F), u[3] - u[4], u[1] - u[2]), L::fma(V(4.0F), far, near) + u[5]};
    for (std::size_t i = 0; i < 3; ++i) {
        if (filter_rows[row][i] == 0) continue;
#pragma GCC unroll 3
        for (std::size_t j = 0; j < 3; ++j) {
            float* place = w + (3 * i + j) * step;
            L::store(place, L::fma(V(filter_rows[row][i]), g[j], L::load(place)));
        }
    }
}

/// Where line `i` and column `j` of a board's 12 x 12 transformed values lie.
CHESSRL_INLINE float* place_of(const Spectrum& spectrum, std::size_t board, std::size_t i, std::size_t j) {
    return spectrum.at(i % side * side + j % side, board * board_tiles + i / side * 2 + j / side);
}

/// Transforms `channels` channels of boards whose cells lie `width` apart. With `Inputs`, as a convolution's inputs,
/// and else as the gradient of its outputs.
template <bool Inputs>
[[gnu::noinline, gnu::flatten]] void analyse(const float* x, std::size_t width, std::size_t channels,
                                             const Spectrum& out) {
    const Spectrum spectrum = out;
    for (std::size_t board = 0; board < spectrum.tiles / board_tiles; ++board, x += board_cells * width) {
        for_lanes(channels, [&]<class L>(L, std::size_t channel) {
            using V = typename L::Vec;
            const auto transform = [](auto load, auto store) {
                V line[board_side + 2];
                line[0] = line[board_side + 1] = V(0.0F);
#pragma GCC unroll 8
                for (std::size_t k = 0; k < board_side; ++k) line[k + 1] = load(k);
#pragma GCC unroll 2
                for (std::size_t half = 0; half < 2; ++half) {
                    V t[side];
                    Inputs ? from_inputs<L>(line + 4 * half, t) : from_outputs<L>(line + 4 * half + 1, t);
#pragma GCC unroll 6
                    for (std::size_t k = 0; k < side; ++k) store(half * side + k, t[k]);
                }
            };
            V halfway[2 * side][board_side];
            for (std::size_t file = 0; file < board_side; ++file) {
                transform([&](std::size_t rank) { return L::load(x + (rank * board_side + file) * width + channel); },
                          [&](std::size_t i, V value) { halfway[i][file] = value; });
            }
            for (std::size_t i = 0; i < 2 * side; ++i) {
                transform([&](std::size_t file) { return halfway[i][file]; },
                          [&](std::size_t j, V value) { L::store(place_of(spectrum, board, i, j) + channel, value); });
            }
        });
    }
}

/// Turns products into `channels` channels of boards whose cells lie `width` apart.
[[gnu::noinline, gnu::flatten]] inline void synthesise(const Spectrum& in, std::size_t channels,
                                                       const KernelEpilogue& last, float* y, std::size_t width) {
    const Spectrum spectrum = in;
    const KernelEpilogue epilogue = last;
    for (std::size_t tile = 0; tile < spectrum.tiles; ++tile) {
        const std::size_t corner = tile / board_tiles * board_cells + tile / 2 % 2 * 4 * board_side + tile % 2 * 4;
        for_lanes(channels, [&]<class L>(L, std::size_t channel) {
            using V = typename L::Vec;
            V halfway[4][side];
#pragma GCC unroll 6
            for (std::size_t j = 0; j < side; ++j) {
                V m[side];
                V column[4];
#pragma GCC unroll 6
                for (std::size_t i = 0; i < side; ++i) m[i] = L::load(spectrum.at(i * side + j, tile) + channel);
                to_outputs<L>(m, column);
#pragma GCC unroll 4
                for (std::size_t rank = 0; rank < 4; ++rank) halfway[rank][j] = column[rank];
            }
#pragma GCC unroll 4
            for (std::size_t rank = 0; rank < 4; ++rank) {
                V row[4];
                to_outputs<L>(halfway[rank], row);
#pragma GCC unroll 4
                for (std::size_t file = 0; file < 4; ++file) {
                    const std::size_t at = (corner + rank * board_side + file) * width + channel;
                    L::store(y + at, finished<L>(row[file], epilogue, channel, at));
                }
            }
        });
    }
}

}  // namespace chessrl::cpu::CHESSRL_ISA::winograd
