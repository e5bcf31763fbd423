#pragma once

// The command line as a library function, in the target `chessrl::commands`.

namespace chessrl {

/// What `<chessrl/dashboard.hpp>` provides.
struct Dashboard;

/// Runs a command of `chessrl` over the games, learners and architectures in the catalogs, and returns the program's
/// exit status. With a dashboard, there are also the command `dashboard` and the flag `train --dashboard`.
///
/// It handles Ctrl-C and the other signals that end a program, so call it from `main`.
int run_command_line(int argc, char** argv, const Dashboard* dashboard = nullptr);

}  // namespace chessrl
