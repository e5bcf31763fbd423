#pragma once

#include <chessrl/games/chess/attacks.hpp>

// Bitboards of White and of Black in the two lanes of one vector, so that one operation serves both sides.

namespace chessrl::chess::both_sides {

/// Black's lane has the board upside down, so in each lane the side's own pawns move up.
using Both = Bitboard __attribute__((vector_size(16)));

CHESSRL_INLINE Both both(Bitboard whites, Bitboard blacks) { return Both{whites, __builtin_bswap64(blacks)}; }

/// Each side's squares as its opponent sees them, in the opponent's lane.
CHESSRL_INLINE Both opponents(Both squares) {
    using Ranks = std::uint8_t __attribute__((vector_size(16)));
    const auto ranks = __builtin_bit_cast(Ranks, squares);
    return __builtin_bit_cast(
        Both, __builtin_shufflevector(ranks, ranks, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
}

/// The whole board in a lane that has any square.
CHESSRL_INLINE Both if_any(Both squares) { return __builtin_bit_cast(Both, squares != 0); }

CHESSRL_INLINE Both ahead_of(Both squares) {
    squares <<= 8;
    squares |= squares << 8;
    squares |= squares << 16;
    return squares | squares << 32;
}

CHESSRL_INLINE Both behind(Both squares) {
    squares >>= 8;
    squares |= squares >> 8;
    squares |= squares >> 16;
    return squares | squares >> 32;
}

CHESSRL_INLINE Both beside(Both squares) { return (squares & ~file_mask(0)) >> 1 | (squares & ~file_mask(7)) << 1; }

/// These squares and all their neighbours.
CHESSRL_INLINE Both around(Both squares) {
    squares |= beside(squares);
    return squares | squares << 8 | squares >> 8;
}

}  // namespace chessrl::chess::both_sides
