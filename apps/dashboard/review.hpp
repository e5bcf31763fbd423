#pragma once

#include "boards.hpp"

// The analysis of a whole game, as the page shows it.

namespace chessrl::dashboard {

/// The first game of PGN or PDN. Throws, with its line, if it is not a legal game of this kind.
Line read_pasted_game(const std::string& game, const std::string& text);

/// White's value of each position, the verdict on each move with the better one, and each side's accuracy.
Json review_json(const Model& model, const Line& line, const std::atomic<bool>& stop);

}  // namespace chessrl::dashboard
