#pragma once

#include <chessrl/engine.hpp>

#include "syzygy.hpp"

// The answers to `d` and `eval`, which are for a person at a terminal.

namespace chessrl::uci {

/// The board, its FEN, its hash, the checking pieces, and what the tables know of it.
std::string describe_position(const chess::Position& position, const Syzygy& tables);
/// The model's static score, with no search.
std::string describe_evaluation(const chess::Position& position, const Model& model);

}  // namespace chessrl::uci
