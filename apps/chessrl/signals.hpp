#pragma once

#include <atomic>

namespace chessrl::cli {

/// Makes Ctrl-C and the like end the program along with its outside engines, and makes a write past a quota or to a
/// closed standard stream an ordinary failure.
void prepare_process();

/// While this lives, Ctrl-C, SIGTERM and a hang-up only set a flag, so that a command can save or report what it has.
class StopOnSignal {
public:
    StopOnSignal();
    StopOnSignal(const StopOnSignal&) = delete;
    StopOnSignal& operator=(const StopOnSignal&) = delete;
    ~StopOnSignal();

    static std::atomic<bool>& flag();
};

}  // namespace chessrl::cli
