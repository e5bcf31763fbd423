#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>

// Reading files. `output_files.hpp` writes them.

namespace chessrl {

/// Opens a file for reading bytes, or says why it cannot.
std::ifstream open_for_reading(const std::filesystem::path& path);

/// A whole file. One of more than `max_bytes` is refused.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The first `bytes` bytes of a regular file, or all that it has. Empty if there is no such file.
std::string read_start(const std::filesystem::path& path, std::size_t bytes);

}  // namespace chessrl
