#include <omp.h>

#include <chessrl/core/error.hpp>
#include <chessrl/core/threads.hpp>

#include <algorithm>
#include <atomic>
#include <exception>

namespace chessrl {

ThreadExecutor::ThreadExecutor(int threads) : threads_(threads) {
    if (threads < 0 || threads > max_threads) fail("threads must be from 0 to {}, not {}", max_threads, threads);
    if (threads == 0) threads_ = std::clamp(omp_get_num_procs(), 1, max_threads);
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
