#pragma once

#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/data/detail/compression.hpp>
#include <chessrl/data/detail/position_formats.hpp>

#include <atomic>

namespace chessrl {

/// A file of scored positions.
struct PositionFile {
    std::filesystem::path path;
    /// Null if it is to be told from the file's first bytes.
    const PositionFormat* format = nullptr;
};

/// The paths with the formats that their endings name. A folder stands for the files under it that have such an ending.
/// `format` is of the files whose endings name none, or if there is no such file, of them all.
std::vector<PositionFile> list_position_files(std::span<const std::filesystem::path> paths, const Notes& notes = {},
                                              const PositionFormat* format = nullptr);

/// Whether a regular file has an ending of text, and starts with scored positions. Games and books have such endings
/// too.
bool holds_text_positions(const std::filesystem::path& path);

/// Throws if views are named and every file is of a format that fixes its own.
void check_views_apply(std::span<const PositionFile> files, const std::optional<Views>& views);

struct PositionReading {
    PositionFilter filter{};
    /// It needs files of PGN.
    MoveFilter moves{};
    /// Gets a line for each game that is skipped.
    Notes notes{};
    /// Once this flag is set, reading throws `Interrupted`.
    const std::atomic<bool>* stop = nullptr;
    /// For text and PGN, in place of the views that are usual for their forms.
    std::optional<Views> views{};
    std::string game{Chess::name};
};

/// Reads a plain or compressed file in constant memory; `-` is standard input.
class PositionInput {
public:
    explicit PositionInput(const PositionFile& file, PositionReading reading = {});
    PositionInput(const PositionInput&) = delete;
    PositionInput& operator=(const PositionInput&) = delete;

    /// Gives the next position that the filters keep, and false at the end. An error names the file, the place in it,
    /// and the format that it seems to be in, if that is another.
    bool next(ScoredPosition& scored);
    /// Throws if the positions so far have the wrong view, or lack the plies that the filter needs. `next` does this
    /// now and then and at the end, so it is for a caller that stops early.
    void check_so_far() const;

    [[nodiscard]] const PositionFormat& format() const { return *format_; }
    [[nodiscard]] const LeftOut& left_out() const { return left_out_; }

private:
    void open(const std::filesystem::path& path);
    bool decode(ScoredPosition& scored);
    void check_stop() const;
    [[noreturn]] void fail_with(std::string_view cause) const;

    std::string name_;
    PositionReading reading_;
    const PositionFormat* format_;
    const PositionFormat* apparent_ = nullptr;
    std::unique_ptr<std::istream> in_;
    LeftOut left_out_;
    std::unique_ptr<PositionDecoder> decoder_;
    ViewCheck view_check_;
    std::uint64_t decoded_ = 0;
    std::uint64_t without_ply_ = 0;
};

/// Throws, naming `--force`, if something has this name.
void refuse_taken_name(const std::filesystem::path& path);
/// Gives a staged file its name, which without `replace` must still be free.
void commit_output(StagedFile& file, const std::filesystem::path& path, bool replace);

/// `format`, or if that is null the one that the path's ending names. Throws if there is neither.
const PositionFormat& output_format(const std::filesystem::path& path, const PositionFormat* format = nullptr);

/// Writes a file, compressed if its name ends in `.zst` or `.gz`. Nothing appears under that name before `commit`.
class PositionOutput {
public:
    explicit PositionOutput(const std::filesystem::path& path, const PositionFormat* format = nullptr);

    /// False if the format has no place for this position, as viriformat has none for a position with no legal move.
    bool add(const ScoredPosition& scored);
    /// Without `replace`, this throws if the name is taken.
    void commit(bool replace = false);

private:
    void write_out();

    std::filesystem::path path_;
    std::unique_ptr<PositionEncoder> encoder_;
    Compression compression_;
    StagedFile file_;
    std::string bytes_;
};

}  // namespace chessrl
