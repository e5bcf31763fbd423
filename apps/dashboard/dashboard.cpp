#include <chessrl/dashboard.hpp>

#include <csignal>
#include <iostream>

#include "commands.hpp"
#include "server.hpp"

namespace chessrl {
namespace dashboard {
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
    const auto session = std::make_shared<Session>(stop, learner.info().name, learner.info().game);
    Studio studio(arguments.runs, arguments.data, session);
    const Server server(studio, arguments.host, arguments.port);
    std::cerr << fmt::format("Dashboard: {}\n", server.address());
    return session->train(learner, options);
}

}  // namespace
}  // namespace dashboard

const Dashboard* with_dashboard() {
    static const Dashboard hooks{dashboard::serve, dashboard::train_watched};
    return &hooks;
}

}  // namespace chessrl
