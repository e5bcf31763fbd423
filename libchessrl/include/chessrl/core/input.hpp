#pragma once

#include <cstddef>
#include <filesystem>
#include <istream>
#include <memory>
#include <string>

namespace chessrl {

/// Opens a plain, `.zst`, `.gz`, `.bz2` or `.zip` file as one stream of bytes. Reading a damaged or truncated archive
/// throws. Part of `chessrl::chessrl`, not of the engine.
std::unique_ptr<std::istream> open_input(const std::filesystem::path& path);

}  // namespace chessrl
