#pragma once

#include <chessrl/engine.hpp>

namespace chessrl::uci {

/// The wins, draws and losses in a thousand games of the bundled model against itself, for the side with this score.
std::array<int, 3> expected_results(const chess::Position& position, int score);

}  // namespace chessrl::uci
