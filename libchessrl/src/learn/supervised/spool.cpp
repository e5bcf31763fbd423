#include <unistd.h>

#include <chessrl/core/text.hpp>
#include <chessrl/learn/supervised/spool.hpp>

#include <cerrno>
#include <filesystem>

namespace chessrl {
namespace {

[[noreturn]] void fail_on_disk(std::string_view verb, std::error_code error = {errno, std::generic_category()}) {
    fail("cannot {} the temporary file for games beyond the memory budget: {}; set TMPDIR, or raise memory", verb,
         error.message());
}

std::shared_ptr<std::FILE> nameless_file() {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "chessrl-XXXXXX";
    if (error) fail_on_disk("create", error);
    const int descriptor = ::mkstemp(name.data());
    std::FILE* file = descriptor >= 0 ? ::fdopen(descriptor, "w+b") : nullptr;
    if (file == nullptr) fail_on_disk("create");
    ::unlink(name.c_str());
    return {file, [](std::FILE* open) { std::fclose(open); }};
}

}  // namespace

void Spool::turn_page() {
    open_page_.resize(page_bytes);
    if (full_pages_++ < resident_) {
        pages_.push_back(open_page_);
    } else {
        if (!file_) file_ = nameless_file();
        if (std::fwrite(open_page_.data(), page_bytes, 1, file_.get()) != 1 || std::fflush(file_.get()) != 0)
            fail_on_disk("write");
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
    const auto offset = static_cast<off_t>(address - resident_ * page_bytes);
    if (::pread(::fileno(file_.get()), scratch.data(), size, offset) != std::ssize(scratch)) fail_on_disk("read");
    return scratch;
}

}  // namespace chessrl
