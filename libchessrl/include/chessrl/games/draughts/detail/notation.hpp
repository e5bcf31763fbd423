#pragma once

#include <chessrl/games/draughts/detail/movegen.hpp>

namespace chessrl::draughts {

/// Reads a PDN FEN such as `W:Wa1,Kc3:Bb6,h8`. Squares may also be numbers and ranges, with b8 as 1.
Position parse_fen(std::string_view text);
/// Each side's squares in ASCII order. The draw rules' counters are not written.
std::string to_fen(const Position& position);

/// Reads `c3-d4`, or a capture with `:` or `x` and any of its landing squares. The first square may be only a file, as
/// in the Russian short notation `cd4`. Throws unless exactly one legal move fits.
Move parse_move(const Position& position, std::string_view text);
/// Every way to write a move with all its landing squares, in ASCII order.
std::vector<std::string> spellings(const Position& position, Move move);

/// A move as PDN 3.0 writes it: its first and last square, and the squares between only if another move shares both.
std::string to_pdn(const Position& position, Move move);

std::string square_name(int square);

}  // namespace chessrl::draughts
