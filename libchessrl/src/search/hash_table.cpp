#include <chessrl/search/detail/hash_table.hpp>

#include <new>

#include "core/huge_pages.hpp"

namespace chessrl {

HashTable::HashTable(std::size_t bytes) : mask_(std::bit_floor(std::max<std::size_t>(bytes / sizeof(Entry), 8)) - 1) {
    const std::size_t size = (mask_ + 1) * sizeof(Entry);
    const std::align_val_t alignment{size >= huge_page_bytes ? huge_page_bytes : 64};
    entries_.reset(static_cast<std::uint64_t*>(::operator new(size, alignment)),
                   [alignment](std::uint64_t* entries) { ::operator delete(entries, alignment); });
    prefer_huge_pages(entries_.get(), size);
    clear();
}

int HashTable::fill() const {
    const std::size_t sample = std::min<std::size_t>(mask_ + 1, 1000);
    std::size_t used = 0;
    for (std::size_t index = 0; index < sample; ++index) {
        const Entry entry = entry_at(index);
        used += (entry.flags & exact) != none && is_current(entry) ? 1 : 0;
    }
    return static_cast<int>(1000 * used / sample);
}

void HashTable::clear() {
    std::fill_n(entries_.get(), mask_ + 1, 0);
    age_ = 0;
}

}  // namespace chessrl
