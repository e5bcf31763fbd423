#pragma once

#include <chessrl/games/draughts/detail/movegen.hpp>

namespace chessrl::draughts {

/// Reads a PDN FEN such as `W:Wa1,Kc3:Bb6,h8`. Squares may also be numbers and ranges, from 1.
template <class R = RussianRules>
PositionOf<R> parse_fen(std::string_view text);
/// Each side's squares by their numbers, or their names in ASCII order. The draw rules' counters are not written.
template <class R>
std::string to_fen(const PositionOf<R>& position);

/// Reads `c3-d4` or `32-28`, or a capture with `:` or `x` and any of its landing squares. The first square may be only
/// a file, as in the Russian short notation `cd4`. Throws unless exactly one legal move fits.
template <class R>
MoveOf<R> parse_move(const PositionOf<R>& position, std::string_view text);
/// Every way to write a move with all its landing squares, in ASCII order.
template <class R>
std::vector<std::string> spellings(const PositionOf<R>& position, MoveOf<R> move);

/// A move as PDN 3.0 writes it: its first and last square, and the squares between only if another move shares both.
template <class R>
std::string to_pdn(const PositionOf<R>& position, MoveOf<R> move);

/// Where a record that is being read starts. Throws if it is of another variant.
template <class R>
PositionOf<R> record_start(const RawRecord& record);

}  // namespace chessrl::draughts
