#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace chessrl {

/// The path of a program, looked up in PATH and Debian's games folder unless it has a slash.
std::optional<std::string> find_program(const std::string& name);

/// A child process that is spoken to in lines. Destroying this ends the child and whatever it started.
class Process {
public:
    using Deadline = std::chrono::steady_clock::time_point;
    enum class Status : std::uint8_t { ok, closed, timed_out };

    /// `command[0]` is a path.
    explicit Process(const std::vector<std::string>& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Kills every child that is running. A signal handler may call it.
    static void kill_all();

    Status write_line(const std::string& line, Deadline deadline);
    /// A line of over a megabyte is cut.
    Status read_line(std::string& line, Deadline deadline);

private:
    [[nodiscard]] bool wait_for(short events, Deadline deadline) const;

    pid_t pid_ = -1;
    int socket_ = -1;
    std::string unread_;
};

}  // namespace chessrl
