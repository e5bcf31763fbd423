#pragma once

#include <chessrl/command_line.hpp>

// The dashboard as a part of a program of your own, in the target `chessrl::dashboard`.

namespace chessrl {

/// For `run_command_line(argc, argv, with_dashboard())`.
const Dashboard* with_dashboard();

}  // namespace chessrl
