#include <chessrl/core/error.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/data/puzzles.hpp>

namespace chessrl {
namespace {

/// Spreadsheets separate fields by commas, semicolons or tabs, and may quote them.
std::vector<std::string> csv_fields(std::string_view line) {
    std::vector<std::string> fields(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"') {
            quoted = !quoted;
        } else if (!quoted && (c == ',' || c == ';' || c == '\t')) {
            fields.emplace_back();
        } else {
            fields.back() += c;
        }
    }
    for (std::string& field : fields) field = std::string(trim(field));
    return fields;
}

/// A row that starts with a spreadsheet's error, such as #N/A, is none.
bool is_comment(std::string_view line) {
    return line.starts_with('#') && (csv_fields(line).size() < 4 || line[1] < 'A' || line[1] > 'Z');
}

bool is_epd(std::string_view line) {
    const std::vector<std::string_view> words = split_words(line);
    const auto is_answer = [](std::string_view word) {
        return word == "bm" || word == "am" || word.ends_with(";bm") || word.ends_with(";am");
    };
    return std::ranges::any_of(words, is_answer);
}

}  // namespace

std::optional<Puzzle> PuzzleReader::next() {
    for (std::string line; lines_.next(line);) {
        const std::string plain = plain_typography(line);
        const std::string_view text = trim(plain);
        if (text.find_first_not_of(",;\t \"\x1a") == std::string_view::npos || is_comment(text) ||
            text.starts_with("sep="))
            continue;
        auto puzzle = in_context(fmt::format("line {}", lines_.number()),
                                 [&] { return is_epd(text) ? std::optional(from_epd(text)) : from_csv(plain); });
        if (puzzle) return puzzle;
    }
    return std::nullopt;
}

Puzzle PuzzleReader::from_epd(std::string_view line) const {
    chess::Epd epd = chess::parse_epd(line, chess960_);
    Puzzle puzzle{GameState<Chess>(epd.position)};
    for (const auto& [name, moves] : {std::pair{"bm", &puzzle.best}, std::pair{"am", &puzzle.avoid}}) {
        for (const std::string& operand : epd.operations[name]) {
            for (const std::string_view move : split(operand, ',')) {
                if (!move.empty()) moves->push_back(chess::parse_move(epd.position, move));
            }
        }
    }
    if (puzzle.best.empty() && puzzle.avoid.empty()) fail("bm or am names no move");
    return puzzle;
}

std::optional<Puzzle> PuzzleReader::from_csv(std::string_view line) {
    std::vector<std::string> fields = csv_fields(line);
    const auto column = [&](auto wanted) {
        return static_cast<std::size_t>(std::ranges::find_if(fields, wanted) - fields.begin());
    };
    const auto named = [&](std::string_view name) {
        return column([&](const std::string& field) { return lower_case(field) == name; });
    };
    if (named("fen") < fields.size()) {
        if (named("moves") == fields.size()) fail("the header has no column Moves");
        columns_ = {named("fen"), named("moves"), named("rating") < fields.size() ? named("rating") : SIZE_MAX};
        return std::nullopt;
    }
    const std::size_t board = column([](const std::string& field) { return std::ranges::count(field, '/') == 7; });
    const Columns at = columns_.value_or(Columns{board, board + 1, board + 2});
    if (std::max(at.fen, at.moves) >= fields.size())
        fail("this is neither a Lichess puzzle with a FEN and moves, nor EPD with bm or am");

    Puzzle puzzle{GameState<Chess>(chess::parse_fen(fields[at.fen], chess960_))};
    for (const std::string_view move : split_words(fields[at.moves])) puzzle.game.play(move);
    if (puzzle.game.plies() < 2) fail("a puzzle needs the opponent's move and then the solution");
    puzzle.line.assign(puzzle.game.moves().begin() + 1, puzzle.game.moves().end());
    puzzle.game.take_back(puzzle.line.size());
    if (at.rating < fields.size() && !fields[at.rating].empty()) {
        const auto rating = parse_real(fields[at.rating]);
        if (!rating || *rating < 10 || *rating > 9999)
            fail("the rating {} is not a number from 10 to 9999", quote(fields[at.rating]));
        puzzle.rating = static_cast<int>(*rating);
    }
    return puzzle;
}

}  // namespace chessrl
