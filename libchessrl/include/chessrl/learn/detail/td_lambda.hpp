#pragma once

#include <optional>
#include <span>
#include <vector>

namespace chessrl {

/// TD(lambda) returns (Sutton). `values` has what a search expected at each ply of a game, and `result` what came of
/// it, all from -1 to 1 and for the same side. Each ply's return averages the values at and after it, and ends in the
/// result, or without one in the last value. What lies a ply further ahead counts `discount` times as much.
std::vector<double> lambda_returns(std::span<const float> values, std::optional<float> result, double lambda,
                                   double discount = 1);

}  // namespace chessrl
