#pragma once

#include <chessrl/core/detail/output_files.hpp>

#include <cstdint>
#include <string>

namespace chessrl {

/// A file that any thread can read at any offset.
class RandomAccessFile {
public:
    /// Opens a file for reading.
    explicit RandomAccessFile(const std::filesystem::path& path);
    /// An empty file with no name in this folder, which takes no space once it is closed or the program is killed.
    static RandomAccessFile temporary(const std::filesystem::path& folder);
    /// The same under `TMPDIR`.
    static RandomAccessFile temporary();

    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Throws unless all the bytes are there.
    void read(std::uint64_t offset, std::span<std::byte> bytes) const;
    /// Only for a temporary file.
    void append(std::span<const std::byte> bytes);

private:
    RandomAccessFile(std::string description, int descriptor);
    [[noreturn]] void fail_to(std::string_view verb) const;

    std::string description_;
    Descriptor descriptor_;
    std::uint64_t size_ = 0;
};

}  // namespace chessrl
