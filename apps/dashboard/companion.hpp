#pragma once

#include <thread>

#include "session.hpp"

namespace chessrl::dashboard {

/// A thread beside a run. It rates the latest weights now and then, and plays a slow game with them while anyone is
/// watching. After each piece of work it rests so long that it takes only a small share of the machine.
class Companion {
public:
    explicit Companion(Session& session) : session_(&session), thread_([this] { work(); }) {}
    Companion(const Companion&) = delete;
    Companion& operator=(const Companion&) = delete;
    ~Companion();

private:
    void work();
    void rate();
    void play_move(const Model& model);

    Session* session_;
    SearchSignals signals_;
    Line game_;
    std::uint64_t games_ = 0;
    std::uint64_t rated_step_ = 0;
    /// So the levels of a game without a bundled model are measured only once.
    std::shared_ptr<KeptGames> kept_ = std::make_shared<KeptGames>();
    std::thread thread_;
};

}  // namespace chessrl::dashboard
