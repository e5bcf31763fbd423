#pragma once

#include <chessrl/games/chess/detail/position.hpp>

namespace chessrl::chess {

/// Static exchange evaluation: whether a move wins at least `threshold` when both sides go on capturing on its square
/// with their cheapest piece for as long as it pays. Pins are ignored, and special moves count as even.
CHESSRL_INLINE bool see_ge(const Position& position, Move move, int threshold) {
    if (move.flag() != Move::plain) return threshold <= 0;
    const Square square = move.to();
    // The margin of whoever captured last, if the capturing piece is now lost.
    int margin = piece_values[position.kind_at(square)] - threshold;
    if (margin < 0) return false;
    margin -= piece_values[position.kind_at(move.from())];
    if (margin >= 0) return true;

    Bitboard occupied = position.occupied() ^ bit(move.from());
    Bitboard attackers = position.attackers(square, occupied);
    Color side = !position.side_to_move();  // the side that fails unless it captures
    while (true) {
        attackers &= occupied;
        const Bitboard own = attackers & position.pieces(side);
        if (own == 0) break;
        Kind kind = pawn;
        while ((own & position.pieces(kind)) == 0) kind = static_cast<Kind>(kind + 1);
        if (kind == king && attackers != own) break;
        side = !side;
        margin = -margin - 1 - piece_values[kind];
        if (margin >= 0) break;
        occupied ^= bit(lowest(own & position.pieces(kind)));
        attackers |= (bishop_attacks(square, occupied) & position.diagonal_sliders()) |
                     (rook_attacks(square, occupied) & position.straight_sliders());
    }
    return side != position.side_to_move();
}

}  // namespace chessrl::chess
