#include <archive.h>
#include <archive_entry.h>

#include <chessrl/core/error.hpp>
#include <chessrl/core/files.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/data/input.hpp>

#include <algorithm>
#include <array>
#include <iostream>

namespace chessrl {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// What operating systems and publishers put beside the data.
bool is_clutter(const std::filesystem::path& path) {
    const std::string stem = lower_case(path.stem().string());
    return stem.starts_with('.') || is_among(stem, {"readme", "license", "licence"});
}

/// The files of an archive one after another, with a line break between them.
class ArchiveBuffer final : public std::streambuf {
public:
    explicit ArchiveBuffer(const std::filesystem::path& path)
        : file_(path == "-" ? std::ifstream() : open_for_reading(path)), source_(path == "-" ? &std::cin : &file_) {
        archive* reader = archive_.get();
        archive_read_support_filter_zstd(reader);
        archive_read_support_filter_gzip(reader);
        archive_read_support_filter_bzip2(reader);
        archive_read_support_filter_xz(reader);
        archive_read_support_format_tar(reader);
        archive_read_support_format_zip_streamable(reader);
        archive_read_support_format_empty(reader);
        archive_read_support_format_raw(reader);
        check(archive_read_open(reader, this, nullptr, read_block, nullptr));
        next_entry();
    }

private:
    static la_ssize_t read_block(archive* /*reader*/, void* self, const void** block) {
        auto& buffer = *static_cast<ArchiveBuffer*>(self);
        buffer.source_->read(buffer.packed_.data(), static_cast<std::streamsize>(buffer.packed_.size()));
        *block = buffer.packed_.data();
        return buffer.source_->bad() ? -1 : buffer.source_->gcount();
    }

    void check(la_ssize_t status) const {
        if (status >= 0) return;
        const char* cause = archive_error_string(archive_.get());
        fail("the file is damaged or truncated ({})", cause != nullptr ? cause : "read error");
    }

    void next_entry() {
        for (bool wanted = false; !wanted;) {
            archive_entry* entry = nullptr;
            const int status = archive_read_next_header(archive_.get(), &entry);
            if (status != ARCHIVE_WARN) check(status);  // a warning is about the entry's name
            finished_ = status == ARCHIVE_EOF;
            const char* name = finished_ || archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW
                                   ? nullptr
                                   : archive_entry_pathname(entry);
            wanted = name == nullptr || !is_clutter(name);
        }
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
    std::istream* source_;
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

std::string content_extension(const std::filesystem::path& path) {
    const std::string last = lower_case(path.extension().string());
    return is_among(last, {".zst", ".gz", ".bz2", ".xz", ".zip", ".tar"}) && path.stem().has_extension()
               ? content_extension(path.stem())
               : last;
}

std::vector<std::filesystem::path> record_files(std::span<const std::filesystem::path> paths) {
    namespace fs = std::filesystem;
    std::vector<fs::path> files;
    for (const fs::path& path : paths) {
        std::error_code error;
        if (!fs::is_directory(path, error)) {
            if (path != "-" && error) fail("cannot read {}: {}", quote(path.string()), error.message());
            files.push_back(path);
            continue;
        }
        const auto first = std::ssize(files);
        for (fs::recursive_directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
            const fs::path& file = entry->path();
            const bool records = is_among(content_extension(file), {".pgn", ".pdn", ".tar"}) ||
                                 lower_case(file.extension().string()) == ".zip";
            if (is_clutter(file)) entry.disable_recursion_pending();
            if (records && !is_clutter(file) && !entry->is_directory(error)) files.push_back(file);
        }
        if (error) fail("cannot read {}: {}", quote(path.string()), error.message());
        if (std::ssize(files) == first) fail("the folder {} holds no .pgn, .pdn or .zip file", quote(path.string()));
        std::sort(files.begin() + first, files.end());
    }
    return files;
}

}  // namespace chessrl
