#pragma once

#include <chessrl/chessrl.hpp>
#include <chessrl/learn/datagen/datagen.hpp>

#include <mutex>
#include <thread>

#include "json.hpp"

namespace chessrl::dashboard {

/// Writes one file of scored positions at a time, on a thread of its own. Any thread may use it.
class Generator {
public:
    /// Throws if it is busy or closed.
    void start(const PlayerSpec& player, DatagenOptions options);
    /// The file then keeps the games that have ended.
    void stop() { stop_ = true; }
    /// Stops, waits, and starts no more.
    void close();
    /// Of the last file, or null.
    [[nodiscard]] Json status() const;

private:
    mutable std::mutex mutex_;
    Json status_;
    bool closed_ = false;
    std::atomic<bool> stop_ = false;
    std::jthread thread_;
};

}  // namespace chessrl::dashboard
