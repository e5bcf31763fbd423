// bzip2, xz, tar and zip, by libarchive. It passes over some kinds of damage in silence, so the end is checked here.

#include <archive.h>
#include <archive_entry.h>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <cstring>
#include <exception>

#include "data/byte_source.hpp"

namespace chessrl {
namespace {

std::uint64_t little_endian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (std::size_t i = bytes.size(); i > 0; --i) value = value << 8 | static_cast<unsigned char>(bytes[i - 1]);
    return value;
}

/// libarchive's reader over one layer of packing. bzip2 and xz have a single entry.
class ArchiveReader {
public:
    ArchiveReader(ByteSourcePtr packed, ArchiveKind kind) : packed_(std::move(packed)), kind_(kind) {
        archive* reader = archive_.get();
        if (kind == ArchiveKind::zip) {
            archive_read_support_format_zip_streamable(reader);
        } else if (kind == ArchiveKind::tar) {
            archive_read_support_format_tar(reader);
            check(archive_read_set_format_option(reader, "tar", "read_concatenated_archives", "1"));
        } else {
            check(kind == ArchiveKind::xz ? archive_read_support_filter_xz(reader)
                                          : archive_read_support_filter_bzip2(reader));
            archive_read_support_format_empty(reader);
            archive_read_support_format_raw(reader);
        }
        check(archive_read_open(reader, this, nullptr, read_block, nullptr));
        if (!has_members() && archive_filter_count(reader) < 2) fail_as_damaged("its header is not whole");
    }
    ArchiveReader(const ArchiveReader&) = delete;
    ArchiveReader& operator=(const ArchiveReader&) = delete;

    [[nodiscard]] bool has_members() const { return kind_ == ArchiveKind::tar || kind_ == ArchiveKind::zip; }

    /// Moves to the next entry, and gives its name. At the end it checks that nothing was lost, and gives none.
    std::optional<std::string> next_entry() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(archive_.get(), &entry);
        if (status != ARCHIVE_WARN) check(status);  // a warning is about the encoding of the entry's name
        if (status == ARCHIVE_EOF) {
            check_end();
            return std::nullopt;
        }
        ++entries_;
        const char* name = archive_entry_pathname(entry);
        return name != nullptr ? name : "";
    }

    std::size_t read(char* to, std::size_t room) { return check(archive_read_data(archive_.get(), to, room)); }

private:
    /// Room for a zip's end records with the longest comment.
    static constexpr std::size_t tail_bytes = 1 << 17;

    std::string_view take_block() {
        const std::string_view block = packed_->peek();
        packed_->skip(block.size());
        bytes_taken_ += block.size();
        if (tail_.size() > 2 * tail_bytes) tail_.erase(0, tail_.size() - tail_bytes);
        tail_ += block;
        return block;
    }

    /// An exception must not pass through libarchive, so it waits for `check`.
    static la_ssize_t read_block(archive* /*reader*/, void* self, const void** start) {
        auto& reader = *static_cast<ArchiveReader*>(self);
        try {
            const std::string_view block = reader.take_block();
            *start = block.data();
            return std::ssize(block);
        } catch (...) {
            reader.failure_ = std::current_exception();
            return -1;
        }
    }

    la_ssize_t check(la_ssize_t status) const {  // NOLINT(modernize-use-nodiscard): most callers need no count
        if (failure_) std::rethrow_exception(failure_);
        if (status >= 0) return status;
        const char* cause = archive_error_string(archive_.get());
        fail_as_damaged(cause != nullptr ? trim(cause) : "it cannot be decoded");
    }

    void check_end() {
        const auto decoded = static_cast<std::uint64_t>(archive_filter_bytes(archive_.get(), -1));
        // Reading on also makes the layers outside this one check their own ends.
        while (!take_block().empty()) {
        }
        if (kind_ == ArchiveKind::zip) {
            check_zip_end();
        } else if (decoded != bytes_taken_) {
            fail_as_damaged(fmt::format("{} stray bytes follow the packed data", bytes_taken_ - decoded));
        } else if (kind_ == ArchiveKind::tar && !tail_.ends_with(std::string(512, '\0'))) {
            fail_as_damaged("tar: the blocks that close it are missing");
        }
    }

    /// Holds the members that were found against the count in the end record (PKWARE's APPNOTE, 4.3.14 and 4.3.16).
    void check_zip_end() const {
        const std::string_view tail = tail_;
        const std::size_t end = tail.rfind("PK\5\6");
        if (end == std::string_view::npos || tail.size() - end < 22) fail_as_damaged("zip: its end record is missing");
        constexpr std::size_t zip64_records_bytes = 56 + 20;
        const bool zip64 = end >= zip64_records_bytes && tail.substr(end - zip64_records_bytes).starts_with("PK\6\6");
        const std::size_t record = zip64 ? end - zip64_records_bytes : end;
        const auto field = [&](std::size_t offset, std::size_t size) {
            return little_endian(tail.substr(record + offset, size));
        };
        const std::uint64_t listed = zip64 ? field(32, 8) : field(10, 2);
        if (listed != entries_)
            fail_as_damaged(fmt::format("zip: it lists {} members, and {} can be read", listed, entries_));
        const std::uint64_t directory_end = zip64 ? field(40, 8) + field(48, 8) : field(12, 4) + field(16, 4);
        if (directory_end != bytes_taken_ - tail.size() + record)
            fail_as_damaged("zip: its directory is not where its end record says, as when two zip files are joined");
    }

    ByteSourcePtr packed_;
    ArchiveKind kind_;
    std::exception_ptr failure_;
    std::string tail_;
    std::uint64_t bytes_taken_ = 0;
    std::uint64_t entries_ = 0;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

/// The bytes of the entry that a reader is at.
class ArchiveEntry final : public ByteSource {
public:
    explicit ArchiveEntry(ArchiveReader& reader) : reader_(&reader) {}

private:
    std::size_t produce(char* to, std::size_t room) override { return reader_->read(to, room); }

    ArchiveReader* reader_;
};

/// The entries one after another.
class ArchiveDecoder final : public ByteSource {
public:
    ArchiveDecoder(ByteSourcePtr packed, ArchiveKind kind, SourceContext context)
        : reader_(std::move(packed), kind), context_(std::move(context)) {}

private:
    std::size_t produce(char* to, std::size_t room) override {
        while (entry_ || open_entry()) {
            const std::string_view bytes = entry_->peek().substr(0, room);
            if (!bytes.empty()) {
                std::memcpy(to, bytes.data(), bytes.size());
                entry_->skip(bytes.size());
                return bytes.size();
            }
            entry_.reset();
            if (reader_.has_members() && context_.content == Content::text) {
                *to = '\n';
                return 1;
            }
        }
        return 0;
    }

    bool open_entry() {
        std::optional<std::string> name = reader_.next_entry();
        while (name && reader_.has_members() && is_clutter(*name)) name = reader_.next_entry();
        if (!name) return false;
        entry_ = std::make_unique<ArchiveEntry>(reader_);
        if (reader_.has_members()) {
            entry_ = in_context("member " + quote(*name), [&] {
                return unpacked(std::move(entry_), {*name, context_.content, context_.depth + 1});
            });
        }
        return true;
    }

    ArchiveReader reader_;
    SourceContext context_;
    ByteSourcePtr entry_;
};

}  // namespace

ByteSourcePtr archive_decoder(ByteSourcePtr packed, ArchiveKind kind, const SourceContext& context) {
    return std::make_unique<ArchiveDecoder>(std::move(packed), kind, context);
}

}  // namespace chessrl
