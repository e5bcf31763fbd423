#pragma once

#include <chessrl/core/line_reader.hpp>
#include <chessrl/games/chess/chess.hpp>
#include <chessrl/games/game_state.hpp>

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
    /// 0 if it has none.
    int rating = 0;
};

/// Reads Lichess's puzzle CSV, with or without its header, or EPD with `bm` or `am`.
class PuzzleReader {
public:
    static constexpr std::size_t max_line_bytes = 1 << 16;

    explicit PuzzleReader(std::istream& in, bool chess960 = false) : lines_(in, max_line_bytes), chess960_(chess960) {}

    /// None at the end. A bad line is an error that names it.
    std::optional<Puzzle> next();

private:
    struct Columns {
        std::size_t fen;
        std::size_t moves;
        std::size_t rating;
    };

    std::optional<Puzzle> from_csv(std::string_view line);
    [[nodiscard]] Puzzle from_epd(std::string_view line) const;

    LineReader lines_;
    bool chess960_;
    /// From the header, if there was one.
    std::optional<Columns> columns_;
};

}  // namespace chessrl
