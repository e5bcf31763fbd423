#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace chessrl {

/// Opens a file for reading bytes, or says why it cannot.
std::ifstream open_for_reading(const std::filesystem::path& path);

/// A whole file. One of more than `max_bytes` is refused.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Replaces a file atomically and durably: after any failure or crash it holds the old contents or the new.
void replace_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void replace_file(const std::filesystem::path& path, std::string_view contents);

/// The first of `stem`-001`extension`, `stem`-002`extension` and so on that nothing in the folder is called.
std::filesystem::path unused_path(const std::filesystem::path& folder, std::string_view stem,
                                  std::string_view extension = "");

/// A file that only grows. Every failure to write is an error.
class AppendFile {
public:
    /// Opens or creates the file, and cuts it to at most its first `keep` bytes.
    AppendFile(std::filesystem::path path, std::size_t keep);

    void append(std::string_view text);
    /// Returns when all that was appended is on disk.
    void sync() const;
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    std::filesystem::path path_;
    std::ofstream stream_;
    std::size_t size_ = 0;
};

}  // namespace chessrl
