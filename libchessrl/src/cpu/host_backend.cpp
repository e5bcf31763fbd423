#include "cpu/host_backend.hpp"

#include <chessrl/backend/detail/cpu.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <cstring>
#include <new>

#include "core/huge_pages.hpp"

namespace chessrl {
namespace cpu {

constexpr std::align_val_t alignment{64};

HostBackend::HostBackend() = default;
HostBackend::~HostBackend() = default;

void* HostBackend::allocate(std::size_t bytes) {
    void* memory = ::operator new(bytes, alignment);
    prefer_huge_pages(memory, bytes);
    return memory;
}
void HostBackend::release(void* memory) { ::operator delete(memory, alignment); }
void HostBackend::upload(void* to, const void* host, std::size_t bytes) { copy(to, host, bytes); }
void HostBackend::download(void* host, const void* from, std::size_t bytes) { copy(host, from, bytes); }
void HostBackend::copy(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) std::memcpy(to, from, bytes);
}

float* workspace(std::size_t floats) {
    thread_local std::vector<float> memory;
    // A large one starts on a huge page, where physical addresses spread over the cache's sets as virtual ones do.
    const std::size_t line =
        floats * sizeof(float) > huge_page_bytes / 8 ? huge_page_bytes : static_cast<std::size_t>(alignment);
    if (const std::size_t needed = floats + 2 * line / sizeof(float); memory.size() < needed) {
        memory = {};
        memory.reserve(needed);
        prefer_huge_pages(memory.data(), needed * sizeof(float));
        memory.resize(needed);
    }
    void* start = memory.data();
    std::size_t room = memory.size() * sizeof(float);
    return static_cast<float*>(std::align(line, floats * sizeof(float), start, room));
}

}  // namespace cpu

std::unique_ptr<Backend> make_cpu_backend(Simd simd, Executor* executor) {
    if (std::ranges::count(supported_simd(), simd) == 0) fail("this processor cannot run {}", name(simd));
    auto* make = cpu::scalar::new_backend;
#if defined(__x86_64__)
    if (simd == Simd::avx2) make = cpu::avx2::new_backend;
    if (simd == Simd::avx512) make = cpu::avx512::new_backend;
#elif defined(__aarch64__)
    if (simd == Simd::neon) make = cpu::neon::new_backend;
#endif
    return std::unique_ptr<Backend>(make(executor));
}

Backend& cpu_backend() {
    static Backend* const backend = make_cpu_backend(active_simd()).release();  // outlives every static buffer
    return *backend;
}

}  // namespace chessrl
