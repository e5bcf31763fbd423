#pragma once

#include <chessrl/games/detail/bitboard.hpp>
#include <chessrl/games/game.hpp>

// The two kinds of draughts, and their boards. Where a function's rules are not named, they are the Russian ones.

namespace chessrl::draughts {

/// Squares are the dark ones in reading order, from 0. On the Russian board b8 is 0, a7 is 4, and g1 is 31. A bitboard
/// leaves one unused bit after every two ranks, so that each diagonal step is the same shift everywhere and none wraps
/// round an edge.
using Bitboard = std::uint64_t;

template <int Side>
struct SquareBoard {
    static constexpr int side = Side;
    static constexpr int per_rank = Side / 2;
    static constexpr int squares = Side * per_rank;
    /// The two ranks in the middle start empty.
    static constexpr int max_pieces_per_side = (per_rank - 1) * per_rank;
    /// White's two forward steps, then Black's.
    static constexpr std::array<int, 4> steps{-per_rank - 1, -per_rank, per_rank, per_rank + 1};
    static constexpr Bitboard board = [] {
        Bitboard all = 0;
        for (int square = 0; square < squares; ++square) all |= Bitboard{1} << (square + square / Side);
        return all;
    }();
};

struct RussianRules : SquareBoard<8> {
    static constexpr std::string_view name = "draughts";
    static constexpr std::string_view title = "Russian";
    /// Its number in the PDN standard.
    static constexpr std::uint64_t game_type = 25;
    static constexpr bool must_take_most = false;
    static constexpr bool crowns_in_passing = true;
    static constexpr bool numbers_squares = false;
};

struct InternationalRules : SquareBoard<10> {
    static constexpr std::string_view name = "international";
    static constexpr std::string_view title = "International";
    static constexpr std::uint64_t game_type = 20;
    static constexpr bool must_take_most = true;
    static constexpr bool crowns_in_passing = false;
    static constexpr bool numbers_squares = true;
};

enum Kind : std::uint8_t { man, king };

inline constexpr std::array piece_values{100, 300};

template <class R = RussianRules>
constexpr Bitboard bit(int square) {
    return Bitboard{1} << (square + square / R::side);
}

/// The square of the lowest bit, of which there must be one.
template <class R = RussianRules>
CHESSRL_INLINE constexpr int lowest(Bitboard squares) {
    const int index = *SetBits(squares);
    return index - index / (R::side + 1);
}

template <class R = RussianRules>
constexpr int rank_of(int square) {
    return R::side - 1 - square / R::per_rank;
}

template <class R = RussianRules>
constexpr int file_of(int square) {
    return square % R::per_rank * 2 + rank_of<R>(square) % 2;
}

/// The square at a file and rank, or -1 for a light one or one off the board.
template <class R = RussianRules>
constexpr int square_at(int file, int rank) {
    if (file < 0 || file >= R::side || rank < 0 || rank >= R::side || (file + rank) % 2 != 0) return -1;
    return (R::side - 1 - rank) * R::per_rank + file / 2;
}

/// The rank counted from `color`'s own side, from 0.
template <class R = RussianRules>
constexpr Bitboard rank_mask(Color color, int rank) {
    return bit<R>(R::per_rank * (color == white ? R::side - 1 - rank : rank)) * ((1U << R::per_rank) - 1);
}

/// Where a man of this colour becomes a king.
template <class R = RussianRules>
constexpr Bitboard last_rank(Color color) {
    return rank_mask<R>(color, R::side - 1);
}

/// Of the Russian board.
inline constexpr Bitboard long_diagonal = bit(3) | bit(7) | bit(10) | bit(14) | bit(17) | bit(21) | bit(24) | bit(28);

template <class R = RussianRules>
constexpr Bitboard shift(Bitboard squares, int step) {
    return (step > 0 ? squares << step : squares >> -step) & R::board;
}

/// Calls `visit` with each set bit alone.
template <class Visit>
CHESSRL_INLINE constexpr void for_each_bit(Bitboard squares, Visit&& visit) {
    for (; squares != 0; squares &= squares - 1) visit(squares & -squares);
}

}  // namespace chessrl::draughts
