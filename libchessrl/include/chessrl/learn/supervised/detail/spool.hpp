#pragma once

#include <chessrl/core/detail/bytes.hpp>
#include <chessrl/data/detail/random_access_file.hpp>

#include <memory>

namespace chessrl {

/// Small records that are written once and then read in any order, from any thread. Those beyond a budget of memory
/// go to a temporary file with no name, under `TMPDIR`.
class Spool {
public:
    static constexpr std::size_t page_bytes = 1 << 20;

    /// It holds at least the page that it is writing.
    explicit Spool(std::size_t memory_bytes) : resident_(std::max<std::size_t>(memory_bytes / page_bytes, 1) - 1) {}

    /// Returns the address of a record, which must fit a page.
    std::uint64_t append(std::span<const std::byte> record);
    /// The result may lie in `scratch`.
    std::span<const std::byte> read(std::uint64_t address, std::size_t size, Bytes& scratch) const;

    [[nodiscard]] std::uint64_t bytes_on_disk() const { return (full_pages_ - pages_.size()) * page_bytes; }

private:
    void turn_page();

    std::size_t resident_;
    std::vector<Bytes> pages_;
    std::uint64_t full_pages_ = 0;
    Bytes open_page_;
    std::shared_ptr<RandomAccessFile> file_;
};

}  // namespace chessrl
