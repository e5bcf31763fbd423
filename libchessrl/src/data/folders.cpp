#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <array>
#include <set>

#include "data/byte_source.hpp"

namespace chessrl {
namespace fs = std::filesystem;
namespace {

/// Appends the files anywhere under a folder. A folder that several links lead to is entered once.
void walk_folder(const fs::path& folder, std::set<fs::path>& visited, std::vector<fs::path>& files) {
    std::error_code error;
    if (!visited.insert(fs::canonical(folder, error)).second) return;
    std::set<fs::path> entries;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
        entries.insert(entry->path());
    if (error) fail("cannot read {}: {}", quote(folder.string()), error.message());
    for (const fs::path& entry : entries) {
        if (is_clutter(entry)) continue;
        if (fs::is_directory(entry, error)) {
            walk_folder(entry, visited, files);
        } else {
            files.push_back(entry);
        }
    }
}

std::string passed_over_note(const fs::path& folder, std::span<const fs::path> files, std::string_view kinds) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> names;
    for (const fs::path& file : files.first(std::min(files.size(), most_named)))
        names.push_back(quote(file.lexically_relative(folder).string()));
    if (files.size() > most_named) names.push_back(fmt::format("and {} more", files.size() - most_named));
    return fmt::format("{}: passed over what is no {} file: {}", one_line(folder.string()), kinds, join(names, ", "));
}

}  // namespace

bool is_clutter(const fs::path& path) {
    const std::string stem = lower_case(path.stem().string());
    return stem.starts_with('.') || stem == "readme" || stem == "license" || stem == "licence";
}

std::vector<fs::path> list_files(std::span<const fs::path> paths, const std::function<bool(const fs::path&)>& wanted,
                                 std::string_view kinds, const Notes& notes) {
    std::error_code error;
    for (const fs::path& path : paths) {
        if (path != "-" && !fs::is_directory(path, error) && error)
            fail("cannot read {}: {}", quote(path.string()), error.message());
    }
    std::vector<fs::path> files;
    for (const fs::path& path : paths) {
        if (!fs::is_directory(path, error)) {
            files.push_back(path);
            continue;
        }
        std::set<fs::path> visited;
        std::vector<fs::path> found;
        walk_folder(path, visited, found);
        std::vector<fs::path> others;
        for (const fs::path& file : found) (wanted(file) ? files : others).push_back(file);
        if (others.size() == found.size()) fail("the folder {} holds no {} file", quote(path.string()), kinds);
        if (!others.empty() && notes) notes(passed_over_note(path, others, kinds));
    }
    return files;
}

std::vector<fs::path> record_files(std::span<const fs::path> paths, const Notes& notes) {
    const auto holds_games = [](const fs::path& file) {
        constexpr std::array other_data{".csv",   ".tsv", ".epd", ".fen",     ".txt",   ".json",
                                        ".jsonl", ".bf",  ".vf",  ".binpack", ".plain", ".book"};
        const std::string extension = content_extension(file);
        return extension == ".pgn" || extension == ".pdn" ||
               (is_named_as_packed(file) && std::ranges::count(other_data, extension) == 0);
    };
    return list_files(paths, holds_games, ".pgn, .pdn or compressed", notes);
}

}  // namespace chessrl
