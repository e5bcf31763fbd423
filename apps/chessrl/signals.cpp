#include "signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chessrl/chessrl.hpp>

#include <csignal>

namespace chessrl::cli {
namespace {

std::atomic<bool> stop_requested = false;

void end_with_engines(int signal) {
    kill_outside_engines();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void handle_stop_signals(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // `nohup` ignores hang-ups on purpose.
        if (std::signal(signal, handler) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
    }
}

}  // namespace

void prepare_process() {
    // A closed stream's number would go to the next file that is opened. Its stand-in is read-only, so writes fail.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
    }
    std::signal(SIGXFSZ, SIG_IGN);
    if (std::signal(SIGPIPE, end_with_engines) == SIG_IGN) std::signal(SIGPIPE, SIG_IGN);
    handle_stop_signals(end_with_engines);
}

StopOnSignal::StopOnSignal() {
    handle_stop_signals([](int /*signal*/) { stop_requested = true; });
    std::signal(SIGPIPE, SIG_IGN);  // a reader of the progress that goes away must not end the work
}

StopOnSignal::~StopOnSignal() {
    // Some launchers send the signal twice, and the second must not cut the report short.
    if (!stop_requested) handle_stop_signals(end_with_engines);
}

std::atomic<bool>& StopOnSignal::flag() { return stop_requested; }

}  // namespace chessrl::cli
