#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <span>
#include <string>
#include <vector>

// Part of `chessrl::chessrl`, not of the engine.

namespace chessrl {

/// Opens a plain, `.zst`, `.gz`, `.bz2`, `.xz`, `.zip` or `.tar` file as one stream of bytes; `-` is standard input.
/// Reading a damaged or truncated archive throws.
std::unique_ptr<std::istream> open_input(const std::filesystem::path& path);

/// A file's extension in lower case, such as ".pgn", under those of any compression.
std::string content_extension(const std::filesystem::path& path);

/// The paths, with each folder replaced by the PGN, PDN and archive files anywhere under it, in the order of their
/// names. Throws if a path is missing, or is a folder with no such file.
std::vector<std::filesystem::path> record_files(std::span<const std::filesystem::path> paths);

}  // namespace chessrl
