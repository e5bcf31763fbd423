#pragma once

// Schedules are functions of progress, such as steps or positions seen. None reads the clock or the budget.

namespace chessrl {

/// start (1 + progress / scale)^exponent: level at first, then a power law with no end.
float power_schedule(double start, double scale, double exponent, double progress);

/// A straight line from `start` to `end` over `length`, then `end`.
float linear_schedule(double start, double end, double length, double progress);

}  // namespace chessrl
