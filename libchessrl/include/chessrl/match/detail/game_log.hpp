#pragma once

#include <chessrl/core/detail/output_files.hpp>

namespace chessrl {

/// A PGN or PDN file that finished games are added to.
class GameLog {
public:
    /// Opens or creates a file that other matches may add to at the same time. Throws if it holds anything but games,
    /// is one of the inputs, or belongs to a run or a comparison.
    static GameLog shared(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs);
    /// An empty or new file that nothing else may add to, as a comparison's log must be.
    static GameLog sole(const std::filesystem::path& path);
    /// The same, under the first unused name `stem`-N`extension` in a folder.
    static GameLog numbered(const std::filesystem::path& folder, std::string_view stem, std::string_view extension);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void append(std::string_view record) const { file_.append(record); }
    /// For the games of a resumed match, in their order. The file has most of them, but a crash may have kept some from
    /// it.
    void append_if_missing(std::string_view record);

private:
    GameLog(std::filesystem::path path, AppendFile file, bool alone);

    std::filesystem::path path_;
    AppendFile file_;
    /// The place after the last game that `append_if_missing` has found.
    std::streamoff searched_ = 0;
};

}  // namespace chessrl
