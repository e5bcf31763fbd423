#pragma once

#include <chessrl/games/chess/detail/position.hpp>

namespace chessrl::chess {

/// Says what each of these legal moves does to the attacks on the board. No reply is generated, so no fact says that a
/// move mates. docs/model-file.md lists the facts.
void describe_moves(const Position& position, std::span<const Move> moves, MoveFacts& facts);

}  // namespace chessrl::chess
