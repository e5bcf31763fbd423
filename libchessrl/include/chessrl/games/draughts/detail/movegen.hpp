#pragma once

#include <chessrl/games/draughts/detail/position.hpp>

#include <vector>

namespace chessrl::draughts {

/// The squares that a capture lands on, the start first.
using Path = FixedList<std::uint8_t, max_pieces_per_side + 1>;

/// The mover's pieces that can capture.
CHESSRL_INLINE Bitboard capturers(const Position& position) {
    const Color us = position.side_to_move();
    const Bitboard empty = position.empty();
    const Bitboard kings = position.pieces(us, king);
    Bitboard found = 0;
    for (const int step : steps) {
        Bitboard starts = shift(shift(empty, -step) & position.pieces(!us), -step);
        found |= starts & position.pieces(us);
        while (kings != 0 && (starts = shift(starts & empty, -step)) != 0) found |= starts & kings;
    }
    return found;
}

/// Appends each capture once, however many paths make it.
void append_captures(const Position& position, Bitboard capturers, MoveList& moves);

/// Every path that makes a legal move.
std::vector<Path> paths_of(const Position& position, Move move);

/// Appends the moves that capture nothing: with men to `men_targets`, and with kings if `with_kings`.
CHESSRL_INLINE void append_steps(const Position& position, Bitboard men_targets, bool with_kings, MoveList& moves) {
    const Color us = position.side_to_move();
    const Bitboard empty = position.empty();
    for (const int step : {steps[2 * us], steps[2 * us + 1]}) {
        for_each_bit(shift(position.pieces(us, man), step) & empty & men_targets, [&](Bitboard to) {
            moves.push_back(Move(lowest(shift(to, -step)), lowest(to), 0, (to & rank_mask(us, 7)) != 0));
        });
    }
    for_each_bit(with_kings ? position.pieces(us, king) : 0, [&](Bitboard from) {
        for (const int step : steps) {
            for (Bitboard to = shift(from, step) & empty; to != 0; to = shift(to, step) & empty) {
                moves.push_back(Move(lowest(from), lowest(to), 0, false));
            }
        }
    });
}

/// Whether the mover has any move, without listing them.
CHESSRL_INLINE bool has_move(const Position& position) {
    const Color us = position.side_to_move();
    Bitboard reached =
        shift(position.pieces(us, man), steps[2 * us]) | shift(position.pieces(us, man), steps[2 * us + 1]);
    for (const int step : steps) reached |= shift(position.pieces(us, king), step);
    return (reached & position.empty()) != 0 || capturers(position) != 0;
}

/// Appends the captures if there are any, since capturing is compulsory, and otherwise the other moves.
CHESSRL_INLINE void legal_moves(const Position& position, MoveList& moves) {
    if (const Bitboard pieces = capturers(position)) {
        append_captures(position, pieces, moves);
    } else {
        append_steps(position, board, true, moves);
    }
}

}  // namespace chessrl::draughts
