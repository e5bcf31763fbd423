#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <span>
#include <string>
#include <vector>

// Opens users' files, whatever they are packed in. This is part of `chessrl::chessrl`, not of the engine.

namespace chessrl {

/// Gets a line for the user about something that was passed over.
using Notes = std::function<void(const std::string&)>;

/// The members of an archive follow each other with a line break between them if they are text, and else with nothing.
enum class Content : std::uint8_t { text, binary };

/// Opens a file as one stream of bytes; `-` is standard input. It may be packed by gzip, zstd, bzip2, xz, zip and tar,
/// also one inside another, which is told from its first bytes. Reading a damaged or truncated file throws.
std::unique_ptr<std::istream> open_input(const std::filesystem::path& path, Content content = Content::text);

/// The first bytes of a stream from `open_input`, up to 64 KiB. They stay unread.
std::string_view peek_input(std::istream& in);

/// Whether a file's last extension is that of a compressor or an archiver.
bool is_named_as_packed(const std::filesystem::path& path);

/// A file's extension in lower case, such as ".pgn", under those of any packing. It is empty for "games.zst".
std::string content_extension(const std::filesystem::path& path);

/// The paths, with each folder replaced by the files anywhere under it that are `wanted`, in the order of their names.
/// Links are followed, and `notes` hears of the other files. Throws if a path is missing, or is a folder with no wanted
/// file; `kinds` describes those for the message.
std::vector<std::filesystem::path> list_files(std::span<const std::filesystem::path> paths,
                                              const std::function<bool(const std::filesystem::path&)>& wanted,
                                              std::string_view kinds, const Notes& notes);

/// `list_files` for PGN, PDN, and packed files whose names do not say that they hold something else.
std::vector<std::filesystem::path> record_files(std::span<const std::filesystem::path> paths, const Notes& notes = {});

}  // namespace chessrl
