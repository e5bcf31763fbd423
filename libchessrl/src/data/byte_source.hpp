#pragma once

#include <chessrl/data/input.hpp>

#include <string_view>

// A packed file is read through a stack of sources: the file itself, and a decoder for each layer of packing.

namespace chessrl {

/// Bytes that can be looked at before they are taken.
class ByteSource {
public:
    static constexpr std::size_t block_bytes = 1 << 16;

    virtual ~ByteSource() = default;

    /// The next bytes: at least `least` of them, up to `block_bytes`, unless the source ends first.
    std::string_view peek(std::size_t least = 1);
    /// Takes bytes that `peek` has shown. They stay valid until the next `peek`.
    void skip(std::size_t count) { unread_.remove_prefix(count); }

private:
    /// Writes up to `room` bytes, and returns how many. Zero means the end, and it is not called again.
    virtual std::size_t produce(char* to, std::size_t room) = 0;

    std::string block_ = std::string(block_bytes, '\0');
    std::string_view unread_;
    bool ended_ = false;
};

using ByteSourcePtr = std::unique_ptr<ByteSource>;

/// What a source is called, and where it lies.
struct SourceContext {
    std::filesystem::path name;
    Content content = Content::text;
    /// How many layers of packing are round it.
    int depth = 0;
};

/// Puts a decoder on the source for each layer of packing that its first bytes show.
ByteSourcePtr unpacked(ByteSourcePtr source, const SourceContext& context);

ByteSourcePtr gzip_decoder(ByteSourcePtr packed);
ByteSourcePtr zstd_decoder(ByteSourcePtr packed);

enum class ArchiveKind : std::uint8_t { bzip2, xz, tar, zip };
/// For tar and zip, this gives the members one after another, each of them `unpacked`.
ByteSourcePtr archive_decoder(ByteSourcePtr packed, ArchiveKind kind, const SourceContext& context);

[[noreturn]] void fail_as_damaged(std::string_view cause);

/// Whether it is one of the files that operating systems and publishers put beside the data.
bool is_clutter(const std::filesystem::path& path);

}  // namespace chessrl
