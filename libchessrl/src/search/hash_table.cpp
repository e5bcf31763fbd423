#include <sys/mman.h>

#include <chessrl/search/hash_table.hpp>

#include <cstdlib>

namespace chessrl {

HashTable::HashTable(std::size_t bytes) : mask_(std::bit_floor(std::max<std::size_t>(bytes / sizeof(Entry), 8)) - 1) {
    // Probes are random, so with small pages nearly each one would miss the TLB as well as the cache.
    constexpr std::size_t huge_page = 2 << 20;
    const std::size_t size = (mask_ + 1) * sizeof(Entry);
    entries_.reset(static_cast<Entry*>(std::aligned_alloc(size >= huge_page ? huge_page : 64, size)));
    if (!entries_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    if (size >= huge_page) ::madvise(entries_.get(), size, MADV_HUGEPAGE);
#endif
    clear();
}

void HashTable::clear() {
    std::fill_n(entries_.get(), mask_ + 1, Entry{});
    age_ = 0;
}

void HashTable::Free::operator()(Entry* entries) const { std::free(entries); }

}  // namespace chessrl
