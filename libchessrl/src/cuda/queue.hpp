#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace chessrl::cuda {

/// A kernel's only parameter points to its task, which lies on the card.
using Kernel = void (*)(const void* task);

/// Work for one card, in order. It is collected on the host, and sent when an answer is needed.
///
/// A launch holds only a kernel, a rounded grid and the place of its task. So steps that differ only in pointers,
/// scalars and small changes of size make the same launches, and those are captured as a CUDA graph and replayed.
/// One thread may use it at a time.
class Queue {
public:
    static constexpr std::size_t task_bytes = 256;

    /// Throws, naming the cause, if there is no card to use.
    Queue();
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue();

    void* allocate(std::size_t bytes);
    void release(void* memory);
    /// Memory for the kernels of one op. It is valid until the next call.
    void* workspace(std::size_t bytes);

    /// The kernel must loop over its blocks, since the grid may have fewer or more.
    void launch(Kernel kernel, const void* task, std::size_t size, std::size_t blocks, unsigned threads);
    /// Where the next launch finds a copy of up to `most_staged` bytes.
    const void* stage(const void* host, std::size_t bytes);
    static constexpr std::size_t most_staged = std::size_t{8} << 20;

    /// Starts all that has been collected, and does not wait for it.
    void submit();
    void download(void* host, const void* from, std::size_t bytes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace chessrl::cuda
