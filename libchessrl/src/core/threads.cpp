#include <omp.h>

#include <chessrl/core/error.hpp>
#include <chessrl/core/threads.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <thread>
#include <vector>

namespace chessrl {

namespace {

/// OpenMP ends the program if it cannot start a thread, so this tries first to start those that it will lack.
void check_threads_can_start(int threads) {
    static std::atomic<int> known_to_start = 1;
    std::promise<void> all_started;
    const std::shared_future<void> released = all_started.get_future().share();
    std::vector<std::thread> started;
    std::string cause;
    try {
        for (int count = known_to_start; count < threads; ++count)
            started.emplace_back([released] { released.wait(); });
    } catch (const std::system_error& error) {
        cause = error.code().message();
    }
    all_started.set_value();
    for (std::thread& thread : started) thread.join();
    if (!cause.empty())
        fail("cannot start {} threads ({}); ask for fewer, or raise the limit on processes or memory", threads, cause);
    if (threads > known_to_start) known_to_start = threads;
}

}  // namespace

ThreadExecutor::ThreadExecutor(int threads) : threads_(threads) {
    if (threads < 0 || threads > max_threads) fail("threads must be from 0 to {}, not {}", max_threads, threads);
    if (threads == 0) threads_ = std::clamp(omp_get_num_procs(), 1, max_threads);
    check_threads_can_start(threads_);
}

void ThreadExecutor::run(std::size_t count, const void* task, Invoke invoke) {
    if (threads_ == 1 || count <= 1) {
        Executor::run(count, task, invoke);
        return;
    }
    std::atomic<int> next_worker = 0;
    std::atomic<std::size_t> next_index = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
#pragma omp parallel num_threads(threads_)
    {
        const int worker = next_worker++;
        try {
            for (std::size_t index = next_index++; index < count && !failed; index = next_index++) {
                invoke(task, index, worker);
            }
        } catch (...) {
            if (!failed.exchange(true)) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace chessrl
