#pragma once

#include <cstddef>

namespace chessrl {

/// Runs numbered tasks. This base class runs them in order on the calling thread; `ThreadExecutor` uses many.
class Executor {
public:
    virtual ~Executor();

    [[nodiscard]] virtual int workers() const;

    /// Calls `task(index, worker)` for each index below `count`, without allocating, and rethrows the first exception.
    /// No two running tasks share a `worker`, so it may select scratch memory. It must never affect a result.
    template <class Task>
    void for_each(std::size_t count, const Task& task) {
        run(count, &task, [](const void* erased, std::size_t index, int worker) {
            (*static_cast<const Task*>(erased))(index, worker);
        });
    }

protected:
    using Invoke = void (*)(const void* task, std::size_t index, int worker);

    virtual void run(std::size_t count, const void* task, Invoke invoke);
};

}  // namespace chessrl
