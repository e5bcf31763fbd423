#pragma once

#include <chessrl/core/detail/executor.hpp>

namespace chessrl {

/// An executor on OpenMP threads, which take tasks in index order. Part of `chessrl::chessrl`, not of the engine.
class ThreadExecutor final : public Executor {
public:
    static constexpr int max_threads = 1024;

    /// 0 means one thread for each core that the process may use.
    explicit ThreadExecutor(int threads = 0);

    [[nodiscard]] int workers() const override { return threads_; }

private:
    void run(std::size_t count, const void* task, Invoke invoke) override;

    int threads_;
};

}  // namespace chessrl
