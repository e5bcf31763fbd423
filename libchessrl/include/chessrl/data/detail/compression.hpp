#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace chessrl {

enum class Compression : std::uint8_t { none, gzip, zstd };

/// What the name of a file to be written asks for. Throws for a kind of packing that is only read.
Compression compression_for(const std::filesystem::path& path);

/// The bytes as one gzip member or zstd frame, with a checksum. Several of these in a row make a valid file.
std::string compressed(std::string bytes, Compression compression);

}  // namespace chessrl
