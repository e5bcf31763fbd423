#pragma once

#include <chessrl/core/detail/line_reader.hpp>
#include <chessrl/data/input.hpp>
#include <chessrl/games/chess/chess.hpp>
#include <chessrl/games/detail/game_state.hpp>

namespace chessrl {

/// A chess position with a known answer.
struct Puzzle {
    /// Up to the position where the solver moves.
    GameState<Chess> game{};
    /// From Lichess: the solver's moves and the replies, in turn.
    std::vector<chess::Move> line{};
    /// From EPD, in place of a line: any of `best` solves it, or with none of those, any move but `avoid`.
    std::vector<chess::Move> best{};
    std::vector<chess::Move> avoid{};
    /// From EPD that names no move: the solver must mate within this many moves.
    int mate_in = 0;
    /// 0 if it has none.
    int rating = 0;
};

/// Reads Lichess's puzzle CSV, with or without its header and as a spreadsheet saves it, or EPD with `bm`, `am` or
/// `dm`.
///
/// A line of moves ends with one of the solver's. So an even number of moves starts with the opponent's, as Lichess's
/// do, and an odd number starts with the solution. All rows of a file must agree.
class PuzzleReader {
public:
    static constexpr std::size_t max_line_bytes = 1 << 16;

    explicit PuzzleReader(std::istream& in, bool chess960 = false) : lines_(in, max_line_bytes), chess960_(chess960) {}
    /// Reads a plain or compressed file, and names it in errors.
    explicit PuzzleReader(const std::filesystem::path& path, bool chess960 = false);

    /// None at the end. A bad line is an error that names it, and so is a file with no puzzle.
    std::optional<Puzzle> next();

private:
    struct Columns {
        std::size_t fen;
        std::size_t moves;
        std::size_t rating;
        /// Whether the header calls the moves the solution.
        bool solution = false;
    };

    std::optional<Puzzle> read_next();
    /// The fields of the row that starts with this line, and goes on over more lines while a quote is open.
    std::vector<std::string> read_row(std::string line);
    /// None for a header or a title.
    std::optional<Puzzle> from_csv(const std::vector<std::string>& fields);
    [[nodiscard]] Puzzle from_epd(std::string_view line) const;

    std::string name_;
    std::unique_ptr<std::istream> file_;
    LineReader lines_;
    bool chess960_;
    /// From the header, if there was one.
    std::optional<Columns> columns_;
    /// As the first row has it.
    std::optional<bool> starts_with_solution_;
    std::size_t titles_ = 0;
    std::size_t puzzles_ = 0;
};

}  // namespace chessrl
