#pragma once

#include <chessrl/data/input.hpp>
#include <chessrl/games/detail/record_reader.hpp>

#include <atomic>

namespace chessrl {

/// The games of several files and folders of PGN or PDN, one after another.
class RecordFiles {
public:
    /// `-` is standard input. `notes` gets a line for each game that is skipped and each warning, with its file, line
    /// and cause.
    explicit RecordFiles(const std::vector<std::filesystem::path>& paths, Notes notes = {});

    /// Once this flag is set, reading throws `Interrupted`.
    void stop_on(const std::atomic<bool>* flag) { stop_ = flag; }

    /// From here on, `next` passes over every record but those whose number leaves this remainder, so that several
    /// readers can divide the files among them.
    void take_share(std::uint64_t share, std::uint64_t shares) {
        share_ = share;
        shares_ = shares;
    }

    /// Fills `RawRecord::comments` from here on.
    void keep_comments();
    /// The same for `RawRecord::remarks`. Call it before anything is read.
    void keep_remarks() { keep_remarks_ = true; }

    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
    /// The next record's `Variant` tag in lower case, or nothing.
    std::string variant() { return peek() ? lower_case(record_.tag("Variant").value_or("")) : ""; }
    /// The built-in game that the files are about, by the name of the one being read or by its next record.
    std::string game();

    /// Sets `game` to the next good game, and returns its record, which lasts until the next call. Null at the end.
    /// Throws if a file cannot be read to its end.
    template <Game G>
    const RawRecord* next(GameState<G>& game) {
        const RecordVisitor<G> visitor{{}, [this](std::size_t line, const std::string& cause) { skip(line, cause); }};
        while (peek()) {
            pending_ = false;
            if (records_++ % shares_ != share_ || !replay_record(record_, game, visitor)) continue;
            if (!record_.warning.empty()) note(record_.line, "warning: " + record_.warning);
            ++games_;
            return &record_;
        }
        return nullptr;
    }

    /// Whether any record is left, good or bad.
    bool peek();

    /// Passes a line on to the user.
    void note(const std::string& text) const;

    /// All the records so far: good, bad, and those of other shares.
    [[nodiscard]] std::uint64_t records() const { return records_; }
    [[nodiscard]] std::uint64_t games() const { return games_; }
    [[nodiscard]] std::uint64_t skipped() const { return skipped_; }

private:
    void note(std::size_t line, const std::string& text) const;
    void skip(std::size_t line, const std::string& cause);

    std::vector<std::filesystem::path> files_;
    Notes notes_;
    const std::atomic<bool>* stop_ = nullptr;
    /// The file being read is the one before this.
    std::size_t next_file_ = 0;
    std::unique_ptr<std::istream> in_;
    std::optional<RecordScanner> scanner_;
    RawRecord record_;
    bool pending_ = false;
    bool keep_comments_ = false;
    bool keep_remarks_ = false;
    std::uint64_t share_ = 0;
    std::uint64_t shares_ = 1;
    std::uint64_t records_ = 0;
    std::uint64_t games_ = 0;
    std::uint64_t skipped_ = 0;
};

}  // namespace chessrl
