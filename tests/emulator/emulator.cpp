#include <sys/mman.h>
#include <ucontext.h>

#include <array>
#include <cstring>
#include <functional>
#include <mutex>
#include <vector>

#include "cuda_runtime.h"

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)

/// Also a graph, which is what a stream has captured.
struct Stream {
    bool capturing = false;
    std::vector<std::function<void()>> captured;
};

namespace {

constexpr std::size_t card_bytes = std::size_t{1} << 30;
constexpr std::size_t stack_bytes = 64 << 10;

std::byte* map(std::size_t bytes, int protection) {
    return static_cast<std::byte*>(
        mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

/// While one exists, the card's memory can be used. At other times that is a segmentation fault.
struct OnCard {
    OnCard() { mprotect(memory(), used, PROT_READ | PROT_WRITE); }
    ~OnCard() { mprotect(memory(), used, PROT_NONE); }

    static std::byte* memory() {
        static std::byte* const card = map(card_bytes, PROT_NONE);
        return card;
    }

    static inline std::mutex mutex;
    static inline std::size_t used = 0;
    std::scoped_lock<std::mutex> lock{mutex};
};

/// A thread of a block, as a coroutine.
struct Fiber {
    enum State : std::uint8_t { ready, at_barrier, done } state;
    ucontext_t context;
};

std::array<Fiber, 256> fibers;
ucontext_t scheduler;
std::function<void()> kernel_call;
bool has_waited = false;

void pause_as(Fiber::State state) {
    has_waited = has_waited || state != Fiber::done;
    fibers[threadIdx.x].state = state;
    swapcontext(&fibers[threadIdx.x].context, &scheduler);
}

void prepare(unsigned thread) {
    static std::byte* const stacks = map(fibers.size() * stack_bytes, PROT_READ | PROT_WRITE);
    fibers[thread].state = Fiber::ready;
    ucontext_t& context = fibers[thread].context;
    getcontext(&context);
    context.uc_stack = {stacks + thread * stack_bytes, 0, stack_bytes};
    makecontext(&context, [] { kernel_call(), pause_as(Fiber::done); }, 0);
}

bool resume(unsigned thread) {
    if (fibers[thread].state != Fiber::ready) return false;
    threadIdx.x = thread;
    swapcontext(&scheduler, &fibers[thread].context);
    return true;
}

/// Each warp runs as far ahead of the next as barriers let it, so a missing one shows.
void run_block(unsigned threads) {
    has_waited = false;
    prepare(0);
    resume(0);
    for (unsigned thread = 1; thread < threads; ++thread) {
        threadIdx.x = thread;
        has_waited ? prepare(thread) : kernel_call();
    }
    for (unsigned thread = 1; has_waited && thread < 32; ++thread) resume(thread);
    while (has_waited && fibers[0].state != Fiber::done) {
        for (unsigned first = 0; first < threads; first += 32) {
            for (bool moved = true; moved;) {
                moved = false;
                for (unsigned thread = first; thread < first + 32; ++thread) moved = resume(thread) || moved;
            }
        }
        for (unsigned thread = 0; thread < threads; ++thread) {
            if (fibers[thread].state != fibers[0].state) std::abort();  // not all reached the barrier
        }
        for (Fiber& fiber : fibers) fiber.state = fiber.state == Fiber::done ? Fiber::done : Fiber::ready;
    }
}

}  // namespace

void __syncthreads() { pause_as(Fiber::at_barrier); }
void __syncwarp() { pause_as(Fiber::ready); }

/// New memory holds NaNs, and is never used twice.
cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
    if (const std::scoped_lock lock(OnCard::mutex); bytes + 512 <= card_bytes - OnCard::used) {
        *memory = OnCard::memory() + std::exchange(OnCard::used, OnCard::used + (bytes / 256 + 1) * 256);
    } else {
        return cudaErrorMemoryAllocation;
    }
    const OnCard card;
    std::memset(*memory, 0xFF, bytes);
    return cudaSuccess;
}

cudaError_t cudaFree(void* /*memory*/) { return cudaSuccess; }
cudaError_t cudaMallocHost(void** memory, std::size_t bytes) { return *memory = operator new(bytes), cudaSuccess; }
cudaError_t cudaFreeHost(void* memory) { return operator delete(memory), cudaSuccess; }

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t /*stream*/) {
    const OnCard card;
    std::memcpy(to, from, bytes);
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** parameters, std::size_t /*shared*/,
                             cudaStream_t stream) {
    const auto run = [=, task = *static_cast<const void**>(*parameters)] {
        const OnCard card;
        kernel_call = [=] { reinterpret_cast<void (*)(const void*)>(const_cast<void*>(kernel))(task); };
        gridDim = grid;
        for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) run_block(block.x);
    };
    stream->capturing ? stream->captured.push_back(run) : run();  // NOLINT(modernize-use-emplace)
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    return *stream = new Stream, cudaSuccess;
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return delete stream, cudaSuccess; }
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int /*mode*/) { return stream->capturing = true, cudaSuccess; }
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return *graph = new Stream(std::exchange(*stream, {})), cudaSuccess;
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* made, cudaGraph_t graph, unsigned long long /*flags*/) {
    return *made = new Stream(*graph), cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t /*stream*/) {
    for (const auto& launch : graph->captured) launch();
    return cudaSuccess;
}

// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
