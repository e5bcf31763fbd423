#include "match/process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>

namespace chessrl {

namespace {

/// The children that are running, with zeros in the free places. There are at most four for each thread of a match.
std::array<std::atomic<pid_t>, 4096> running_children;

void replace_running_child(pid_t old, pid_t fresh) {
    for (std::atomic<pid_t>& place : running_children) {
        if (pid_t expected = old; place.compare_exchange_strong(expected, fresh)) return;
    }
}

}  // namespace

void Process::kill_all() {
    for (const std::atomic<pid_t>& place : running_children) {
        if (const pid_t child = place; child > 0) ::kill(-child, SIGKILL);
    }
}

std::optional<std::string> find_program(const std::string& name) {
    const auto runnable = [](const std::string& path) {
        std::error_code ignored;
        return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
    };
    if (name.find('/') != std::string::npos) return runnable(name) ? std::optional(name) : std::nullopt;
    const char* variable = std::getenv("PATH");
    const std::string folders = fmt::format("{}:/usr/games", variable != nullptr ? variable : "");
    for (const std::string_view folder : split(folders, ':')) {
        std::string path = fmt::format("{}/{}", folder, name);
        if (!folder.empty() && runnable(path)) return path;
    }
    return std::nullopt;
}

Process::Process(const std::vector<std::string>& command) {
    // A socket, unlike a pipe, can be written without the risk of SIGPIPE.
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail("cannot start {}: {}", quote(command[0]), std::strerror(errno));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    std::vector<char*> arguments(command.size() + 1, nullptr);
    std::ranges::transform(command, arguments.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    const int error = ::posix_spawn(&pid_, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    socket_ = ends[0];
    if (error != 0) {
        ::close(socket_);
        fail("cannot start {}: {}", quote(command[0]), std::strerror(error));
    }
    replace_running_child(0, pid_);
}

Process::~Process() {
    // The end of its input asks the child to leave, and the end of its output shows that it has.
    ::shutdown(socket_, SHUT_WR);
    const Deadline deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
    for (std::string line; read_line(line, deadline) == Status::ok;) {
    }
    ::close(socket_);
    ::kill(-pid_, SIGKILL);
    replace_running_child(pid_, 0);
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

bool Process::wait_for(short events, Deadline deadline) const {
    while (true) {
        const auto left =
            std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now()).count();
        if (left <= 0) return false;
        pollfd watched{socket_, events, 0};
        if (::poll(&watched, 1, static_cast<int>(std::min<std::int64_t>(left, 60'000))) > 0) return true;
    }
}

Process::Status Process::write_line(const std::string& line, Deadline deadline) {
    const std::string text = line + '\n';
    for (std::size_t sent = 0; sent < text.size();) {
        if (!wait_for(POLLOUT, deadline)) return Status::timed_out;
        const ssize_t count = ::send(socket_, text.data() + sent, text.size() - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count < 0 && errno != EINTR && errno != EAGAIN) return Status::closed;
        sent += std::max<ssize_t>(count, 0);
    }
    return Status::ok;
}

Process::Status Process::read_line(std::string& line, Deadline deadline) {
    constexpr std::size_t longest = 1 << 20;
    std::size_t end = unread_.find('\n');
    while (end == std::string::npos && unread_.size() < longest) {
        if (!wait_for(POLLIN, deadline)) return Status::timed_out;
        std::array<char, 4096> block{};
        const ssize_t count = ::recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
        if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) return Status::closed;
        const std::size_t searched = unread_.size();
        unread_.append(block.data(), std::max<ssize_t>(count, 0));
        end = unread_.find('\n', searched);
    }
    line = unread_.substr(0, end);
    unread_.erase(0, line.size() + 1);
    return Status::ok;
}

}  // namespace chessrl
