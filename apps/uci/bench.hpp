#pragma once

#include <chessrl/engine.hpp>

namespace chessrl::uci {

inline constexpr int default_bench_depth = 14;

/// Searches fixed positions to a depth, and gives a line with the nodes and the speed. The node count is a signature:
/// it changes only when the search or the model does.
std::string bench(const Player<Chess>& player, int depth, const SearchSignals& signals);

/// A line for each legal move with the number of sequences of `depth` moves that start with it, and then their total.
std::string divide(const chess::Position& position, int depth, const SearchSignals& signals);

}  // namespace chessrl::uci
