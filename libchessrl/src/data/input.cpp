#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <iostream>

#include "data/byte_source.hpp"

namespace chessrl {
namespace {

class FileSource final : public ByteSource {
public:
    explicit FileSource(const std::filesystem::path& path)
        : file_(path == "-" ? std::ifstream() : open_for_reading(path)), in_(path == "-" ? &std::cin : &file_) {}

private:
    std::size_t produce(char* to, std::size_t room) override {
        in_->read(to, static_cast<std::streamsize>(room));
        if (in_->bad()) fail("the file cannot be read to its end");
        return in_->gcount();
    }

    std::ifstream file_;
    std::istream* in_;
};

class SourceBuffer final : public std::streambuf {
public:
    explicit SourceBuffer(ByteSourcePtr source) : source_(std::move(source)) {}

    [[nodiscard]] std::string_view unread() const { return {gptr(), egptr()}; }

private:
    int_type underflow() override {
        const std::string_view block = source_->peek(ByteSource::block_bytes);
        source_->skip(block.size());
        char* start = const_cast<char*>(block.data());
        setg(start, start, start + block.size());
        return block.empty() ? traits_type::eof() : traits_type::to_int_type(block[0]);
    }

    ByteSourcePtr source_;
};

class SourceStream final : public std::istream {
public:
    explicit SourceStream(ByteSourcePtr source) : std::istream(nullptr), buffer_(std::move(source)) {
        rdbuf(&buffer_);
        exceptions(badbit);  // lets the buffer's errors through
    }

private:
    SourceBuffer buffer_;
};

bool looks_binary(std::string_view start) {
    const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' ' && c != '\x1a'); };
    const bool utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
    return !utf16 && std::ranges::any_of(start, is_control);
}

/// A frame of zstd's own, or one of the skippable frames that `pzstd` puts first.
bool starts_like_zstd(std::string_view start) {
    return start.starts_with("\x28\xB5\x2F\xFD") ||
           (start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1).starts_with("\x2A\x4D\x18"));
}

std::optional<ArchiveKind> archive_kind(std::string_view start, const std::string& extension) {
    constexpr std::size_t tar_magic_at = 257;
    if (start.starts_with("BZh") && start.size() > 3 && start[3] >= '1' && start[3] <= '9') return ArchiveKind::bzip2;
    if (start.starts_with("\xFD"
                          "7zXZ"))
        return ArchiveKind::xz;
    if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) return ArchiveKind::zip;
    const bool tar_magic = start.size() > tar_magic_at && start.substr(tar_magic_at).starts_with("ustar");
    // The oldest kind of tar has no magic.
    if ((tar_magic || extension == ".tar") && looks_binary(start)) return ArchiveKind::tar;
    return std::nullopt;
}

}  // namespace

void fail_as_damaged(std::string_view cause) { fail("the file is damaged or truncated ({})", cause); }

std::string_view ByteSource::peek(std::size_t least) {
    if (unread_.size() >= least || ended_) return unread_;
    if (!unread_.empty()) std::memmove(block_.data(), unread_.data(), unread_.size());
    std::size_t size = unread_.size();
    while (size < least && !ended_) {
        const std::size_t count = produce(block_.data() + size, block_.size() - size);
        ended_ = count == 0;
        size += count;
    }
    return unread_ = std::string_view(block_).substr(0, size);
}

ByteSourcePtr unpacked(ByteSourcePtr source, const SourceContext& context) {
    constexpr int max_depth = 8;
    constexpr std::size_t tar_header_bytes = 512;
    if (context.depth > max_depth) fail("the file is packed more than {} times over", max_depth);
    const std::string extension = lower_case(context.name.extension().string());
    // These formats have no header, and the squares of their first position could spell any magic.
    if (context.content == Content::binary && (extension == ".bf" || extension == ".vf")) return source;

    const std::string_view start = source->peek(tar_header_bytes).substr(0, tar_header_bytes);
    const bool named_as_packed = is_named_as_packed(context.name);
    const SourceContext inner{named_as_packed ? context.name.stem() : context.name, context.content, context.depth + 1};
    if (start.starts_with("\x1F\x8B\x08")) return unpacked(gzip_decoder(std::move(source)), inner);
    if (starts_like_zstd(start)) return unpacked(zstd_decoder(std::move(source)), inner);
    if (const auto kind = archive_kind(start, extension)) {
        ByteSourcePtr decoder = archive_decoder(std::move(source), *kind, context);
        const bool unpacks_its_members = kind == ArchiveKind::tar || kind == ArchiveKind::zip;
        return unpacks_its_members ? std::move(decoder) : unpacked(std::move(decoder), inner);
    }
    if (start.starts_with("7z\xBC\xAF") || start.starts_with("Rar!\x1A") || start.starts_with("\x04\x22\x4D\x18"))
        fail("7z, rar and lz4 files are not read; unpack it first");
    // A browser may unpack a download and keep its name, so text under such a name is read as it is.
    if (named_as_packed && (start.size() < 4 || looks_binary(start)))
        fail_as_damaged(fmt::format("it does not start as a {} file does", extension));
    return source;
}

std::unique_ptr<std::istream> open_input(const std::filesystem::path& path, Content content) {
    return std::make_unique<SourceStream>(unpacked(std::make_unique<FileSource>(path), {path.filename(), content}));
}

std::string_view peek_input(std::istream& in) {
    auto& buffer = dynamic_cast<SourceBuffer&>(*in.rdbuf());
    buffer.sgetc();
    return buffer.unread();
}

bool is_named_as_packed(const std::filesystem::path& path) {
    constexpr std::array extensions{".zst", ".zstd", ".gz",  ".bz2",  ".xz",  ".zip",
                                    ".tar", ".tgz",  ".tbz", ".tbz2", ".txz", ".tzst"};
    return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

std::string content_extension(const std::filesystem::path& path) {
    return is_named_as_packed(path) ? content_extension(path.stem()) : lower_case(path.extension().string());
}

}  // namespace chessrl
