// A kernel's threads and their barriers.

#include "blocks.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <array>
#include <cstdint>
#include <functional>

#include "cuda_runtime.h"

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)

namespace {

constexpr std::size_t stack_bytes = 64 << 10;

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
    static auto* const stacks = static_cast<std::byte*>(
        mmap(nullptr, fibers.size() * stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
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

void emulator::run_grid(void (*kernel)(const void*), const void* task, unsigned blocks, unsigned threads) {
    kernel_call = [=] { kernel(task); };
    gridDim.x = blocks;
    for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) run_block(threads);
}

// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
