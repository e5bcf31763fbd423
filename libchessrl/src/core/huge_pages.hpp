#pragma once

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>

namespace chessrl {

inline constexpr std::size_t huge_page_bytes = 2 << 20;

/// Asks for huge pages under fresh memory. With small ones, scattered reads miss the TLB as well as the cache.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    const std::size_t gap = -reinterpret_cast<std::uintptr_t>(memory) % huge_page_bytes;
    if (bytes >= gap + huge_page_bytes) ::madvise(static_cast<std::byte*>(memory) + gap, bytes - gap, MADV_HUGEPAGE);
#endif
}

}  // namespace chessrl
