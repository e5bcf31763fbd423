// Cards, their memory, streams, events and graphs. Work stays on its stream until the host waits for it, which is as
// late as a card may do it. So the host gets wrong values if it reads a result, or overwrites an input, too early.

#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "blocks.hpp"
#include "emulator.hpp"

// NOLINTBEGIN(readability-identifier-naming)

using Work = std::function<void()>;

struct Graph {
    std::vector<Work> nodes;
};

struct Stream {
    int card;
    std::deque<Work> waiting{};
    std::size_t done = 0;
    std::optional<Graph> captured{};
    /// A stream that has waited for another holds its work back until that one waits for it in turn.
    Stream* forked_from = nullptr;
    std::vector<Work> held{};
    int open_forks = 0;

    [[nodiscard]] bool is_capturing() const {
        return (forked_from != nullptr ? forked_from : this)->captured.has_value();
    }
};

struct Event {
    Stream* stream = nullptr;
    std::size_t position = 0;
    bool is_captured = false;
};

namespace emulator {
namespace {

constexpr std::size_t card_bytes = std::size_t{8} << 30;

/// All that the threads share, under its mutex.
struct World {
    std::recursive_mutex mutex;
    /// The cards' memory. It can be used only while work runs: at other times that is a segmentation fault.
    std::byte* memory = static_cast<std::byte*>(
        mmap(nullptr, card_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    std::size_t used = 0;
    std::map<const void*, std::size_t> allocations;
    std::set<Stream*> streams;
    Counts counts;
};

World& world() {
    static World& the_world = *new World;
    return the_world;
}

thread_local int current_card = 0;

void on_card(const Work& work) {
    mprotect(world().memory, world().used, PROT_READ | PROT_WRITE);
    work();
    mprotect(world().memory, world().used, PROT_NONE);
}

void run_until(Stream& stream, std::size_t position) {
    on_card([&] {
        for (; stream.done < position; ++stream.done, stream.waiting.pop_front()) stream.waiting.front()();
    });
}

cudaError_t wait_for(Stream& stream, std::size_t position) {
    if (position <= stream.done) return cudaSuccess;
    run_until(stream, position);
    ++world().counts.waits;
    world().counts.idle_waits += stream.waiting.empty() ? 1 : 0;
    return cudaSuccess;
}

cudaError_t enqueue(Stream& stream, const Work& work, bool may_be_captured) {
    const std::scoped_lock lock(world().mutex);
    require(stream.card == current_card, "a stream is used only while its card is the thread's");
    require(may_be_captured || !stream.captured, "only kernels are captured");
    require(may_be_captured || stream.open_forks == 0, "a copy or a release comes after the side's work");
    if (stream.forked_from != nullptr) return stream.held.push_back(work), cudaSuccess;
    stream.captured ? stream.captured->nodes.push_back(work) : stream.waiting.push_back(work);
    return cudaSuccess;
}

}  // namespace

void require(bool holds, const char* rule) {
    if (holds) return;
    std::fprintf(stderr, "emulator: this does not hold: %s\n", rule);
    std::abort();
}

void require_on_card(const void* memory, std::size_t bytes, std::size_t alignment) {
    const std::scoped_lock lock(world().mutex);
    const auto next = world().allocations.upper_bound(memory);
    require(next != world().allocations.begin(), "the memory is the card's");
    const auto [start, size] = *std::prev(next);
    require(static_cast<const char*>(memory) + bytes <= static_cast<const char*>(start) + size,
            "the memory lies within one allocation");
    require(reinterpret_cast<std::size_t>(memory) % alignment == 0, "the memory is aligned");
}

bool start_library_work(cudaStream_t stream, int Counts::* counter, const Work& work) {
    if (stream->is_capturing() && !machine.libraries_can_be_captured) return false;
    enqueue(*stream, [=] { work(), ++(world().counts.*counter), ++world().counts.kernels; }, true);
    return true;
}

Counts take_counts() {
    const std::scoped_lock lock(world().mutex);
    for (Stream* stream : world().streams) run_until(*stream, stream->done + stream->waiting.size());
    return std::exchange(world().counts, {});
}

}  // namespace emulator

using namespace emulator;

const char* cudaGetErrorName(cudaError_t status) {
    if (status == cudaErrorSystemNotReady) return "cudaErrorSystemNotReady";
    return status == cudaErrorDevicesUnavailable ? "cudaErrorDevicesUnavailable" : "another error";
}
cudaError_t cudaDriverGetVersion(int* version) { return *version = machine.driver_version, cudaSuccess; }
cudaError_t cudaGetDeviceCount(int* count) { return *count = machine.cards, machine.on_counting; }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*card*/) {
    return *properties = {"an emulator", machine.generation, 0, 1}, cudaSuccess;
}
cudaError_t cudaSetDevice(int card) { return current_card = card, machine.on_choosing; }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, const void* /*kernel*/) {
    return machine.on_loading;
}

/// New memory holds NaNs, and is never used twice.
cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
    World& all = world();
    const std::scoped_lock lock(all.mutex);
    if (bytes + 512 > card_bytes - all.used) return cudaErrorMemoryAllocation;
    *memory = all.memory + std::exchange(all.used, all.used + (bytes / 256 + 1) * 256);
    all.allocations[*memory] = bytes;
    on_card([&] { std::memset(*memory, 0xFF, bytes); });
    return cudaSuccess;
}

cudaError_t cudaFree(void* /*memory*/) { return cudaSuccess; }

cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t stream) {
    require(stream->card == current_card && !stream->captured, "memory comes from the thread's card, outside a graph");
    return cudaMalloc(memory, bytes);
}

/// Freed memory holds NaNs again.
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
    const auto forget = [=] {
        std::memset(memory, 0xFF, world().allocations.at(memory));
        world().allocations.erase(memory);
    };
    return enqueue(*stream, forget, false);
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
    const std::scoped_lock lock(world().mutex);
    ++world().counts.pinned_allocations;
    return *memory = operator new(bytes), cudaSuccess;
}
cudaError_t cudaFreeHost(void* memory) { return operator delete(memory), cudaSuccess; }

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    const auto copy = [=] {
        require_on_card(kind == cudaMemcpyHostToDevice ? to : from, bytes, 1);
        std::memcpy(to, from, bytes);
    };
    return enqueue(*stream, copy, false);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** parameters, std::size_t /*shared*/,
                             cudaStream_t stream) {
    if (machine.on_launching != cudaSuccess) return machine.on_launching;
    const std::scoped_lock lock(world().mutex);
    world().counts.launches += stream->is_capturing() ? 0 : 1;
    const auto run = [=, task = *static_cast<const void**>(*parameters)] {
        run_grid(reinterpret_cast<void (*)(const void*)>(const_cast<void*>(kernel)), task, grid.x, block.x);
        ++world().counts.kernels;
    };
    return enqueue(*stream, run, true);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    const std::scoped_lock lock(world().mutex);
    world().streams.insert(*stream = new Stream{current_card});
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    const std::scoped_lock lock(world().mutex);
    world().streams.erase(stream);
    return delete stream, cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    const std::scoped_lock lock(world().mutex);
    require(!stream->captured, "nothing waits for a stream that is capturing");
    return wait_for(*stream, stream->done + stream->waiting.size());
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) { return *event = new Event, cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return delete event, cudaSuccess; }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    const std::scoped_lock lock(world().mutex);
    return *event = {stream, stream->done + stream->waiting.size(), stream->is_capturing()}, cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    const std::scoped_lock lock(world().mutex);
    Stream& awaited = *event->stream;
    if (awaited.forked_from != stream) {
        if (std::exchange(stream->forked_from, &awaited) == nullptr) ++awaited.open_forks;
        return cudaSuccess;
    }
    awaited.forked_from = nullptr;
    --stream->open_forks;
    for (const Work& work : std::exchange(awaited.held, {})) enqueue(*stream, work, true);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    const std::scoped_lock lock(world().mutex);
    require(!event->is_captured, "the host waits for no event that was recorded during a capture");
    return event->stream != nullptr ? wait_for(*event->stream, event->position) : cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int /*mode*/) {
    const std::scoped_lock lock(world().mutex);
    ++world().counts.captures;
    return stream->captured.emplace(), cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    const std::scoped_lock lock(world().mutex);
    *graph = new Graph(*std::exchange(stream->captured, std::nullopt));
    for (Stream* other : world().streams) {
        if (other->forked_from == stream) other->forked_from = nullptr, other->held.clear();
    }
    return std::exchange(stream->open_forks, 0) == 0 ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* made, cudaGraph_t graph, unsigned long long /*flags*/) {
    return *made = new Graph(*graph), cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
    const std::scoped_lock lock(world().mutex);
    ++world().counts.graph_launches;
    for (const Work& node : graph->nodes) enqueue(*stream, node, false);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return delete graph, cudaSuccess; }

// NOLINTEND(readability-identifier-naming)
