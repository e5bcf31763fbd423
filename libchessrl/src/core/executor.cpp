#include <chessrl/core/detail/executor.hpp>

namespace chessrl {

Executor::~Executor() = default;

int Executor::workers() const { return 1; }

void Executor::run(std::size_t count, const void* task, Invoke invoke) {
    for (std::size_t index = 0; index < count; ++index) invoke(task, index, 0);
}

}  // namespace chessrl
