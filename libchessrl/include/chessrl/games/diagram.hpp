#pragma once

#include <chessrl/games/game.hpp>

#include <array>

namespace chessrl {

/// An 8x8 board for a terminal, from one letter for each square (a1, b1, ... h8), with `bottom`'s side at the bottom.
std::string board_diagram(const std::array<char, 64>& letters, Color bottom);

}  // namespace chessrl
