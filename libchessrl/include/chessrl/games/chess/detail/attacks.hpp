#pragma once

#include <chessrl/games/chess/detail/types.hpp>

namespace chessrl::chess {
namespace detail {

/// Sliders are looked up by magic multiplication, which is fast on every processor, with or without PEXT.
struct Magic {
    Bitboard mask;
    Bitboard factor;
    const Bitboard* attacks;
    unsigned shift;

    [[nodiscard]] CHESSRL_INLINE std::size_t index(Bitboard occupied) const {
        return ((occupied & mask) * factor) >> shift;
    }
};

template <class T>
using PerSquare = std::array<T, 64>;

struct AttackTables {
    AttackTables() noexcept;

    PerSquare<Magic> bishop_magics;
    PerSquare<Magic> rook_magics;
    PerSquare<Bitboard> knight;
    PerSquare<Bitboard> king;
    PerSquare<Bitboard> diagonals;
    PerSquare<Bitboard> straights;
    std::array<PerSquare<Bitboard>, 2> pawn;
    PerSquare<PerSquare<Bitboard>> between;
    PerSquare<PerSquare<Bitboard>> line;
    /// By the six inner squares of the first rank, and the rook's file.
    std::array<std::array<std::uint8_t, 8>, 64> first_rank;
    std::array<Bitboard, 5248 + 102400> slider_attacks;
};

/// Filled before any ordinary static initialiser runs.
extern const AttackTables tables;

}  // namespace detail

CHESSRL_INLINE Bitboard pawn_attacks(Color color, Square square) { return detail::tables.pawn[color][square]; }
CHESSRL_INLINE Bitboard knight_attacks(Square square) { return detail::tables.knight[square]; }
CHESSRL_INLINE Bitboard king_attacks(Square square) { return detail::tables.king[square]; }

CHESSRL_INLINE Bitboard bishop_attacks(Square square, Bitboard occupied) {
    const detail::Magic& magic = detail::tables.bishop_magics[square];
    return magic.attacks[magic.index(occupied)];
}

CHESSRL_INLINE Bitboard rook_attacks(Square square, Bitboard occupied) {
    const detail::Magic& magic = detail::tables.rook_magics[square];
    return magic.attacks[magic.index(occupied)];
}

/// The same without the large table, which misses the cache where positions change quickly. The file's rays come from
/// subtractions (hyperbola quintessence), and the rank's from 512 bytes.
CHESSRL_INLINE Bitboard cold_rook_attacks(Square square, Bitboard occupied) {
    const Bitboard file = file_mask(file_of(square)) ^ bit(square);
    const Bitboard up = (occupied & file) - bit(square);
    const Bitboard down = __builtin_bswap64(__builtin_bswap64(occupied & file) - bit(relative(black, square)));
    const int rank_start = square & 56;
    const Bitboard along = detail::tables.first_rank[(occupied >> (rank_start + 1)) & 63][file_of(square)];
    return ((up ^ down) & file) | along << rank_start;
}

/// For any kind but the pawn.
CHESSRL_INLINE Bitboard attacks(Kind kind, Square square, Bitboard occupied) {
    if (kind == knight) return knight_attacks(square);
    if (kind == king) return king_attacks(square);
    return (kind != rook ? bishop_attacks(square, occupied) : 0) |
           (kind != bishop ? rook_attacks(square, occupied) : 0);
}

/// What a bishop, and what a rook, attacks on an empty board.
CHESSRL_INLINE Bitboard diagonals(Square square) { return detail::tables.diagonals[square]; }
CHESSRL_INLINE Bitboard straights(Square square) { return detail::tables.straights[square]; }

/// The squares strictly between two that share a line; otherwise none.
CHESSRL_INLINE Bitboard between(Square a, Square b) { return detail::tables.between[a][b]; }
/// The whole line through two squares; none if they share no line.
CHESSRL_INLINE Bitboard line_through(Square a, Square b) { return detail::tables.line[a][b]; }

/// The squares that pawns attack towards the a-file, and towards the h-file.
constexpr Bitboard west_attacks(Color color, Bitboard pawns) {
    return shift(pawns & ~file_mask(0), forward(color) - 1);
}
constexpr Bitboard east_attacks(Color color, Bitboard pawns) {
    return shift(pawns & ~file_mask(7), forward(color) + 1);
}

}  // namespace chessrl::chess
