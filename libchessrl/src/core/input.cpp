#include <archive.h>
#include <archive_entry.h>

#include <chessrl/core/error.hpp>
#include <chessrl/core/files.hpp>
#include <chessrl/core/input.hpp>

#include <array>

namespace chessrl {
namespace {

/// The files of an archive one after another, with a line break between them.
class ArchiveBuffer final : public std::streambuf {
public:
    explicit ArchiveBuffer(const std::filesystem::path& path) : file_(open_for_reading(path)) {
        archive* reader = archive_.get();
        archive_read_support_filter_zstd(reader);
        archive_read_support_filter_gzip(reader);
        archive_read_support_filter_bzip2(reader);
        archive_read_support_format_zip_streamable(reader);
        archive_read_support_format_empty(reader);
        archive_read_support_format_raw(reader);
        check(archive_read_open(reader, this, nullptr, read_block, nullptr));
        next_entry();
    }

private:
    static la_ssize_t read_block(archive* /*reader*/, void* self, const void** block) {
        auto& buffer = *static_cast<ArchiveBuffer*>(self);
        buffer.file_.read(buffer.packed_.data(), static_cast<std::streamsize>(buffer.packed_.size()));
        *block = buffer.packed_.data();
        return buffer.file_.bad() ? -1 : buffer.file_.gcount();
    }

    void check(la_ssize_t status) const {
        if (status >= 0) return;
        const char* cause = archive_error_string(archive_.get());
        fail("the file is damaged or truncated ({})", cause != nullptr ? cause : "read error");
    }

    void next_entry() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(archive_.get(), &entry);
        if (status != ARCHIVE_WARN) check(status);  // a warning is about the entry's name, which is not used
        finished_ = status == ARCHIVE_EOF;
    }

    int_type underflow() override {
        if (finished_) return traits_type::eof();
        la_ssize_t count = archive_read_data(archive_.get(), plain_.data(), plain_.size());
        check(count);
        if (count == 0) {
            next_entry();
            if (finished_) return traits_type::eof();
            plain_[count++] = '\n';
        }
        setg(plain_.data(), plain_.data(), plain_.data() + count);
        return traits_type::to_int_type(plain_[0]);
    }

    std::ifstream file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
    std::array<char, 1 << 16> packed_{};
    std::array<char, 1 << 16> plain_{};
    bool finished_ = false;
};

class ArchiveStream final : public std::istream {
public:
    explicit ArchiveStream(const std::filesystem::path& path) : std::istream(nullptr), buffer_(path) {
        rdbuf(&buffer_);
        exceptions(badbit);  // lets the buffer's errors through
    }

private:
    ArchiveBuffer buffer_;
};

}  // namespace

std::unique_ptr<std::istream> open_input(const std::filesystem::path& path) {
    return std::make_unique<ArchiveStream>(path);
}

}  // namespace chessrl
