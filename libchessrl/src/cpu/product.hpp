#pragma once

#include <chessrl/core/detail/executor.hpp>

#include "cpu/reductions.hpp"

// Each output is one chain of fused multiply-adds in the order of k, whatever the tile, the panel or the thread.

namespace chessrl::cpu::CHESSRL_ISA {

inline constexpr std::size_t tile_rows = 6;
inline constexpr std::size_t tile_vectors = Lanes::width == 8 ? 2 : 4;  // AVX2 has half as many registers
inline constexpr std::size_t tile_columns = tile_vectors * Lanes::width;
inline constexpr std::size_t panel_depth = 256;
inline constexpr std::size_t block_rows = 64 * tile_rows;

/// A piece of the output small enough for the registers.
struct Tile {
    const float* a;
    std::size_t a_row;
    std::size_t a_step;
    const float* b;
    std::size_t b_step;
    std::size_t depth;
    const float* start;
    std::size_t start_row;
    float* c;
    std::size_t c_row;
};

template <std::size_t Rows, std::size_t Vectors>
[[gnu::noinline, gnu::flatten]] void multiply_tile(const Tile& tile) {
    Lanes::Vec sums[Rows][Vectors];
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 8
        for (std::size_t v = 0; v < Vectors; ++v)
            sums[r][v] = Lanes::load(tile.start + r * tile.start_row + v * Lanes::width);
    }
    const float* a = tile.a;
    const float* b = tile.b;
    for (std::size_t k = 0; k < tile.depth; ++k, a += tile.a_step, b += tile.b_step) {
#pragma GCC unroll 8
        for (std::size_t r = 0; r < Rows; ++r) {
            const Lanes::Vec factor(a[r * tile.a_row]);
#pragma GCC unroll 8
            for (std::size_t v = 0; v < Vectors; ++v)
                sums[r][v] = Lanes::fma(factor, Lanes::load(b + v * Lanes::width), sums[r][v]);
        }
    }
    float* const c = tile.c;
    const std::size_t c_row = tile.c_row;
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 8
        for (std::size_t v = 0; v < Vectors; ++v) Lanes::store(c + r * c_row + v * Lanes::width, sums[r][v]);
    }
}

CHESSRL_INLINE void multiply_tile(const Tile& tile, std::size_t rows, std::size_t vectors) {
    with_count<tile_rows>(rows, [&]<std::size_t Rows>(Count<Rows>) {
        with_count<tile_vectors>(vectors,
                                 [&]<std::size_t Vectors>(Count<Vectors>) { multiply_tile<Rows, Vectors>(tile); });
    });
}

/// A tile whose width is no whole number of vectors goes through a padded copy.
inline void multiply_ragged_tile(const Tile& tile, std::size_t rows, std::size_t columns) {
    float padded[tile_rows][tile_columns] = {};
    for (std::size_t r = 0; r < rows; ++r)
        __builtin_memcpy(padded[r], tile.start + r * tile.start_row, columns * sizeof(float));
    Tile inner = tile;
    inner.start = inner.c = &padded[0][0];
    inner.start_row = inner.c_row = tile_columns;
    multiply_tile(inner, rows, columns / Lanes::width + 1);
    for (std::size_t r = 0; r < rows; ++r)
        __builtin_memcpy(tile.c + r * tile.c_row, padded[r], columns * sizeof(float));
}

/// Row j of `from` becomes column j of the panel. Four rows go together, which the compiler turns into shuffles.
inline void pack_transposed(const float* __restrict from, std::size_t stride, std::size_t depth, std::size_t columns,
                            float* __restrict panel) {
    using Four = float __attribute__((vector_size(16)));
    const std::size_t whole_depth = depth - depth % 4;
    const std::size_t whole_columns = columns - columns % 4;
    for (std::size_t j = 0; j < whole_columns; j += 4) {
        for (std::size_t k = 0; k < whole_depth; k += 4) {
            Four rows[4];
#pragma GCC unroll 4
            for (std::size_t r = 0; r < 4; ++r) __builtin_memcpy(&rows[r], from + (j + r) * stride + k, sizeof(Four));
#pragma GCC unroll 4
            for (std::size_t r = 0; r < 4; ++r) {
                const Four turned{rows[0][r], rows[1][r], rows[2][r], rows[3][r]};
                __builtin_memcpy(panel + (k + r) * tile_columns + j, &turned, sizeof(Four));
            }
        }
    }
    for (std::size_t j = 0; j < columns; ++j) {
        for (std::size_t k = j < whole_columns ? whole_depth : 0; k < depth; ++k)
            panel[k * tile_columns + j] = from[j * stride + k];
    }
}

/// Copies part of b into rows of `tile_columns`, padded with zeros.
inline void pack_panel(const MatrixProduct& p, std::size_t k0, std::size_t depth, std::size_t column,
                       std::size_t columns, float* panel) {
    if (columns < tile_columns) __builtin_memset(panel, 0, depth * tile_columns * sizeof(float));
    if (p.transpose_b) return pack_transposed(p.b + column * p.k + k0, p.k, depth, columns, panel);
    for (std::size_t k = 0; k < depth; ++k, panel += tile_columns) {
        const float* row = p.b + (k0 + k) * p.n + column;
        for_lanes(columns, [=]<class L>(L, std::size_t j) { L::store(panel + j, L::load(row + j)); });
    }
}

/// Computes the output's rows [first, last).
inline void multiply_rows(const MatrixProduct& p, std::size_t first, std::size_t last) {
    static constexpr float zeros[tile_columns] = {};
    alignas(64) float panel[panel_depth * tile_columns];
    Tile tile;
    tile.a_row = p.transpose_a ? 1 : p.k;
    tile.a_step = p.transpose_a ? p.m : 1;
    tile.c_row = p.n;
    for (std::size_t k0 = 0; k0 == 0 || k0 < p.k; k0 += panel_depth) {
        tile.depth = least(panel_depth, p.k - k0);
        const bool resume = p.accumulate || k0 > 0;
        tile.start_row = resume ? p.n : 0;
        for (std::size_t column = 0; column < p.n; column += tile_columns) {
            const std::size_t columns = least(tile_columns, p.n - column);
            const bool ragged = columns % Lanes::width != 0;
            const bool pack = p.transpose_b || ragged || (p.n > tile_columns && last - first > 4 * tile_rows);
            if (pack) pack_panel(p, k0, tile.depth, column, columns, panel);
            tile.b = pack ? panel : p.b + k0 * p.n + column;
            tile.b_step = pack ? tile_columns : p.n;
            const float* fresh = p.bias != nullptr ? p.bias + column : zeros;
            for (std::size_t row = first; row < last; row += tile_rows) {
                tile.a = p.a + row * tile.a_row + k0 * tile.a_step;
                tile.c = p.c + row * p.n + column;
                tile.start = resume ? tile.c : fresh;
                if (ragged) {
                    multiply_ragged_tile(tile, least(tile_rows, last - row), columns);
                } else {
                    multiply_tile(tile, least(tile_rows, last - row), columns / Lanes::width);
                }
            }
        }
    }
    activate(p.activation, p.c + first * p.n, p.c + first * p.n, (last - first) * p.n);
}

/// A tile of a single row has too few sums to hide the latency of each, so such a product takes wider strips.
inline void multiply_single_row(const MatrixProduct p) {
    const float* start = p.accumulate ? p.c : p.bias;
    for_strips(p.n, [=]<class L, std::size_t N>(L, Count<N>, std::size_t column) {
        using V = typename L::Vec;
        V sums[N];
#pragma GCC unroll 8
        for (std::size_t v = 0; v < N; ++v)
            sums[v] = start != nullptr ? L::load(start + column + v * L::width) : V(0.0F);
        for (std::size_t k = 0; k < p.k; ++k) {
#pragma GCC unroll 8
            for (std::size_t v = 0; v < N; ++v)
                sums[v] = L::fma(V(p.a[k]), L::load(p.b + k * p.n + column + v * L::width), sums[v]);
        }
#pragma GCC unroll 8
        for (std::size_t v = 0; v < N; ++v) L::store(p.c + column + v * L::width, sums[v]);
    });
    activate(p.activation, p.c, p.c, p.n);
}

inline void product(MatrixProduct p, Executor* executor) {
    if (p.n == 1 && !p.transpose_a) {  // a single column leaves no outputs to vectorise across
        const float bias = p.bias != nullptr ? *p.bias : 0;
        for (std::size_t row = 0; row < p.m; ++row)
            p.c[row] = (p.accumulate ? p.c[row] : bias) + dot(p.a + row * p.k, p.b, p.k);
        activate(p.activation, p.c, p.c, p.m);
        return;
    }
    if (p.n == 1 && p.bias == nullptr) {  // the same numbers as one row: transpose(c) = transpose(b) transpose(a)
        p = {1, p.m, p.k, p.b, false, p.a, false, p.c, p.accumulate, nullptr, p.activation};
    }
    if (p.k == 1) p.transpose_b = false;
    if (p.m == 1 && !p.transpose_b && p.n % Lanes::width == 0) return multiply_single_row(p);

    constexpr std::size_t worth_sharing = 1 << 21;
    const std::size_t workers = executor != nullptr && p.m * p.n * p.k >= worth_sharing ? executor->workers() : 1;
    const std::size_t rows = least(block_rows, (p.m / (workers * tile_rows) + 1) * tile_rows);
    const std::size_t blocks = (p.m + rows - 1) / rows;
    const auto run = [&](std::size_t block, int /*worker*/) {
        multiply_rows(p, block * rows, least(p.m, (block + 1) * rows));
    };
    if (workers > 1) {
        executor->for_each(blocks, run);
    } else {
        for (std::size_t block = 0; block < blocks; ++block) run(block, 0);
    }
}

}  // namespace chessrl::cpu::CHESSRL_ISA
