#pragma once

#include <chessrl/core/detail/random.hpp>

#include <span>

namespace chessrl {

/// Draws an index, each in proportion to its chance to the power of 1 / `temperature`, which must be above 0.
std::size_t draw_at_temperature(std::span<const float> policy, double temperature, Random& random);

}  // namespace chessrl
