#include <chessrl/search/hash_table.hpp>

#include <cstdlib>

#include "core/huge_pages.hpp"

namespace chessrl {

HashTable::HashTable(std::size_t bytes) : mask_(std::bit_floor(std::max<std::size_t>(bytes / sizeof(Entry), 8)) - 1) {
    const std::size_t size = (mask_ + 1) * sizeof(Entry);
    entries_.reset(
        static_cast<std::uint64_t*>(std::aligned_alloc(size >= huge_page_bytes ? huge_page_bytes : 64, size)),
        std::free);
    if (!entries_) throw std::bad_alloc();
    prefer_huge_pages(entries_.get(), size);
    clear();
}

void HashTable::clear() {
    std::fill_n(entries_.get(), mask_ + 1, 0);
    age_ = 0;
}

}  // namespace chessrl
