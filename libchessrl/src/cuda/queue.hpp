#pragma once

#include <chessrl/backend/backend.hpp>

#include <memory>

namespace chessrl::cuda {

/// A kernel's only parameter points to its task, which lies on the card.
using Kernel = void (*)(const void* task);

/// The card's memory for one call of a library. Each part starts on a multiple of `alignment` bytes.
struct Operands {
    static constexpr std::size_t alignment = 256;

    void* first = nullptr;
    void* second = nullptr;
    void* result = nullptr;
    void* scratch = nullptr;
};

/// A call of a library, prepared for fixed sizes.
class Routine {
public:
    virtual ~Routine() = default;

    [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;
    /// Puts it on a `cudaStream_t`, which may be capturing a graph.
    virtual void start(const Operands& operands, void* stream) const = 0;
};

/// What a launch waits for. The card can run the last two kinds at the same time, which hides short kernels.
enum class Lane : std::uint8_t {
    /// It waits for all earlier launches.
    alone,
    /// It waits for all earlier launches but those on the side.
    main,
    /// It waits for all earlier launches, and has a workspace of its own.
    side,
};

/// Work for one card, in order. It is collected on the host, and sent when an answer is needed.
///
/// A launch holds only a kernel, a rounded grid and the place of its task. So steps that differ only in pointers,
/// scalars and small changes of size make the same launches, and those are captured as a CUDA graph and replayed.
/// One thread may use it at a time, except for `finish_download`.
class Queue {
public:
    static constexpr std::size_t task_bytes = 320;

    explicit Queue(int card);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue();

    /// Makes its card the calling thread's, as a library needs it to be.
    void select_card() const;

    /// Puts the launches on a lane for as long as it lives.
    class OnLane {
    public:
        OnLane(Queue& queue, Lane lane) : queue_(queue), earlier_(queue.lane_) { queue.lane_ = lane; }
        OnLane(const OnLane&) = delete;
        OnLane& operator=(const OnLane&) = delete;
        ~OnLane() { queue_.lane_ = earlier_; }

    private:
        Queue& queue_;
        Lane earlier_;
    };

    void* allocate(std::size_t bytes);
    void release(void* memory) noexcept;
    /// Memory for the kernels of one op. It is valid until the next call.
    void* workspace(std::size_t bytes);

    /// The kernel must loop over its blocks, since the grid may have fewer or more.
    void launch(Kernel kernel, const void* task, std::size_t size, std::size_t blocks, unsigned threads);
    /// A graph holds a library's pointers, so it repeats only if they do, as those in the workspace do. The
    /// routine must last as long as the queue is used.
    void call(const Routine& routine, const Operands& operands);
    /// Where the next launch finds a copy of up to `most_staged` bytes.
    const void* stage(const void* host, std::size_t bytes);
    static constexpr std::size_t most_staged = std::size_t{8} << 20;

    /// Starts all that has been collected, and does not wait for it. If that fails, work has been lost, so every later
    /// call of this or of `start_download` throws the same error.
    void submit();
    /// The same, for a caller that cannot throw.
    void try_submit() noexcept;

    /// As in `Backend`.
    void* start_download(const Extent* extents, std::size_t count);
    void finish_download(void* ticket, void* host);

private:
    struct State;
    std::unique_ptr<State> state_;
    Lane lane_ = Lane::alone;
};

}  // namespace chessrl::cuda
