
#include <chessrl/learn/supervised/detail/spool.hpp>

namespace chessrl {

void Spool::turn_page() {
    open_page_.resize(page_bytes);
    if (full_pages_++ < resident_) {
        pages_.push_back(open_page_);
    } else {
        in_context("the games do not fit the setting memory", [&] {
            if (!file_) file_ = std::make_shared<RandomAccessFile>(RandomAccessFile::temporary());
            file_->append(open_page_);
        });
    }
    open_page_.clear();
}

std::uint64_t Spool::append(std::span<const std::byte> record) {
    if (record.size() > page_bytes) fail("a record of {} bytes does not fit a page", record.size());
    if (open_page_.size() + record.size() > page_bytes) turn_page();
    open_page_.insert(open_page_.end(), record.begin(), record.end());
    return full_pages_ * page_bytes + open_page_.size() - record.size();
}

std::span<const std::byte> Spool::read(std::uint64_t address, std::size_t size, Bytes& scratch) const {
    const std::uint64_t page = address / page_bytes;
    if (page < pages_.size() || page == full_pages_)
        return std::span(page == full_pages_ ? open_page_ : pages_[page]).subspan(address % page_bytes, size);
    scratch.resize(size);
    file_->read(address - resident_ * page_bytes, scratch);
    return scratch;
}

}  // namespace chessrl
