#pragma once

#include <chessrl/chessrl.hpp>

namespace chessrl::cli {

/// The progress line of any job: a bar, its totals and speed, its first metric, and the time left.
std::string job_status(const StepEvent& event);

}  // namespace chessrl::cli
