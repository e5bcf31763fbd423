#include <csignal>
#include <iostream>

#include "commands.hpp"
#include "server.hpp"

namespace chessrl::dashboard {
namespace {

/// Until Ctrl-C, which stops and saves the run. A second one ends the program at once.
void serve(const cli::ServerArguments& arguments) {
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM}) ::sigaddset(&signals, signal);
    ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    Studio studio(arguments.runs, arguments.data);
    const Server server(studio, arguments.host, arguments.port);
    std::cout << "Dashboard: " << server.address() << '\n' << std::flush;
    int received = 0;
    ::sigwait(&signals, &received);
    ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

TrainResult train_watched(Learner& learner, const TrainOptions& options, const cli::ServerArguments& arguments,
                          std::atomic<bool>& stop) {
    const auto session = std::make_shared<Session>(stop);
    Studio studio(arguments.runs, arguments.data, session);
    const Server server(studio, arguments.host, arguments.port);
    std::cerr << fmt::format("Dashboard: {}\n", server.address());
    return session->train(learner, options);
}

}  // namespace
}  // namespace chessrl::dashboard

int main(int argc, char** argv) {
    using namespace chessrl;
    if (argc > 1 && std::string_view(argv[1]) == "train") return cli::run_chessrl(argc, argv, dashboard::train_watched);
    return cli::run_server(argc, argv, dashboard::serve);
}
