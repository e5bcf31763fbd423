#pragma once

#include <chessrl/games/draughts/detail/position.hpp>

#include <vector>

namespace chessrl::draughts {

/// The squares that a capture lands on, the start first.
using Path = FixedList<std::uint8_t, InternationalRules::max_pieces_per_side + 1>;

/// The mover's pieces that can capture.
template <class R>
CHESSRL_INLINE Bitboard capturers(const PositionOf<R>& position) {
    const Color us = position.side_to_move();
    const Bitboard empty = position.empty();
    const Bitboard kings = position.pieces(us, king);
    Bitboard found = 0;
    for (const int step : R::steps) {
        Bitboard starts = shift<R>(shift<R>(empty, -step) & position.pieces(!us), -step);
        found |= starts & position.pieces(us);
        while (kings != 0 && (starts = shift<R>(starts & empty, -step)) != 0) found |= starts & kings;
    }
    return found;
}

/// Appends each capture that the rules allow once, however many paths make it.
template <class R>
void append_captures(const PositionOf<R>& position, Bitboard capturers, MoveListOf<R>& moves);

/// Every path that makes a legal move.
template <class R>
std::vector<Path> paths_of(const PositionOf<R>& position, MoveOf<R> move);

/// Appends the moves that capture nothing: with men to `men_targets`, and with kings if `with_kings`.
template <class R>
CHESSRL_INLINE void append_steps(const PositionOf<R>& position, Bitboard men_targets, bool with_kings,
                                 MoveListOf<R>& moves) {
    const Color us = position.side_to_move();
    const Bitboard empty = position.empty();
    for (const int step : {R::steps[2 * us], R::steps[2 * us + 1]}) {
        for_each_bit(shift<R>(position.pieces(us, man), step) & empty & men_targets, [&](Bitboard to) {
            moves.push_back(MoveOf<R>(lowest<R>(shift<R>(to, -step)), lowest<R>(to), 0, (to & last_rank<R>(us)) != 0));
        });
    }
    for_each_bit(with_kings ? position.pieces(us, king) : 0, [&](Bitboard from) {
        for (const int step : R::steps) {
            for (Bitboard to = shift<R>(from, step) & empty; to != 0; to = shift<R>(to, step) & empty) {
                moves.push_back(MoveOf<R>(lowest<R>(from), lowest<R>(to), 0, false));
            }
        }
    });
}

/// Whether the mover has any move, without listing them.
template <class R>
CHESSRL_INLINE bool has_move(const PositionOf<R>& position) {
    const Color us = position.side_to_move();
    Bitboard reached =
        shift<R>(position.pieces(us, man), R::steps[2 * us]) | shift<R>(position.pieces(us, man), R::steps[2 * us + 1]);
    for (const int step : R::steps) reached |= shift<R>(position.pieces(us, king), step);
    return (reached & position.empty()) != 0 || capturers(position) != 0;
}

/// Appends the captures if there are any, since capturing is compulsory, and otherwise the other moves.
template <class R>
CHESSRL_INLINE void legal_moves(const PositionOf<R>& position, MoveListOf<R>& moves) {
    if (const Bitboard pieces = capturers(position)) {
        append_captures(position, pieces, moves);
    } else {
        append_steps(position, R::board, true, moves);
    }
}

}  // namespace chessrl::draughts
