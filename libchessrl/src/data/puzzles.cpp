#include <chessrl/core/detail/csv.hpp>
#include <chessrl/data/detail/puzzles.hpp>
#include <chessrl/games/detail/record_reader.hpp>

namespace chessrl {
namespace {

constexpr std::string_view no_kind_of_puzzle =
    "neither a Lichess puzzle with a FEN and moves, nor EPD with bm, am or dm";

CsvRecord csv_row(std::string_view text) {
    CsvRecord row;
    CsvReader(text).next(row);
    return row;
}

/// A row that starts with a spreadsheet's error, such as #N/A, is none.
bool is_comment(std::string_view line) {
    return line.starts_with('#') && (csv_row(line).fields.size() < 4 || line[1] < 'A' || line[1] > 'Z');
}

bool has_board(std::string_view text) { return std::ranges::count(text, '/') == 7; }

bool is_epd(std::string_view line) {
    const auto is_answer = [](std::string_view word) {
        const std::string_view code = word.substr(word.rfind(';') + 1);
        return code == "bm" || code == "am" || code == "dm";
    };
    const std::vector<std::string_view> words = split_words(line);
    return words[0].find('/') != std::string_view::npos && std::ranges::any_of(words, is_answer);
}

int mate_length(std::string_view text) {
    constexpr int longest = 500;
    const auto moves = parse_integer(text);
    if (!moves || *moves < 1 || *moves > longest)
        fail("the length of a mate by the side to move is from 1 to {} moves, not {}", longest, quote(text));
    return static_cast<int>(*moves);
}

/// No rating is below 10, so a mark between one digit and three more separates thousands, whatever the locale.
int puzzle_rating(const std::string& written) {
    std::string text = written;
    const std::size_t group = text.find_first_of("0123456789", 1);
    const bool grouped = group != std::string::npos && group > 1 &&
                         std::min(text.find_first_not_of("0123456789", group), text.size()) == group + 3;
    if (grouped) text.erase(1, group - 1);
    std::ranges::replace(text, ',', '.');
    const auto rating = parse_real(text);
    if (!rating || *rating < 10 || *rating > 9999)
        fail("the rating {} is not a number from 10 to 9999", quote(written));
    return static_cast<int>(*rating);
}

}  // namespace

PuzzleReader::PuzzleReader(const std::filesystem::path& path, bool chess960)
    : name_(quote(path.string())),
      file_(in_context(name_, [&] { return open_input(path); })),
      lines_(*file_, max_line_bytes),
      chess960_(chess960) {}

std::optional<Puzzle> PuzzleReader::next() {
    return name_.empty() ? read_next() : in_context(name_, [&] { return read_next(); });
}

std::optional<Puzzle> PuzzleReader::read_next() {
    for (std::string line; lines_.next(line);) {
        const std::string plain = plain_typography(line);
        const std::string_view text = trim(plain);
        if (text.find_first_not_of(",;\t \"\x1a") == std::string_view::npos || is_comment(text)) continue;
        auto puzzle = in_context(fmt::format("line {}", lines_.number()), [&] {
            return is_epd(text) ? std::optional(from_epd(text)) : from_csv(read_row(plain));
        });
        if (!puzzle) continue;
        ++puzzles_;
        return puzzle;
    }
    if (puzzles_ > 0) return std::nullopt;
    if (titles_ > 0 && !columns_) fail("its lines are {}", no_kind_of_puzzle);
    fail("there is no puzzle");
}

std::vector<std::string> PuzzleReader::read_row(std::string line) {
    constexpr int max_lines = 100;
    CsvRecord row = csv_row(line);
    std::string more;
    for (int lines = 1; row.has_open_quote; ++lines) {
        if (lines == max_lines || !lines_.next(more)) fail("a quote is not closed within {} lines", max_lines);
        line += '\n' + plain_typography(more);
        row = csv_row(line);
    }
    for (std::string& field : row.fields) field = std::string(trim(field));
    return row.fields;
}

Puzzle PuzzleReader::from_epd(std::string_view line) const {
    chess::Epd epd = chess::parse_epd(line, chess960_);
    Puzzle puzzle{GameState<Chess>(epd.position)};
    if (puzzle.game.legal_moves().empty()) fail("the game is already over ({})", puzzle.game.outcome().reason);
    int mate_in = 0;
    for (const auto& [name, moves] : {std::pair{"bm", &puzzle.best}, std::pair{"am", &puzzle.avoid}}) {
        for (const std::string& operand : epd.operations[name]) {
            for (const std::string_view move : split(operand, ',')) {
                if (move.starts_with('#') && moves == &puzzle.best) {
                    mate_in = mate_length(move.substr(1));
                } else if (!move.empty()) {
                    moves->push_back(chess::parse_move(epd.position, move));
                }
            }
        }
    }
    if (!puzzle.best.empty() || !puzzle.avoid.empty()) return puzzle;
    const std::vector<std::string>& direct_mate = epd.operations["dm"];
    puzzle.mate_in = direct_mate.empty() ? mate_in : mate_length(direct_mate[0]);
    if (puzzle.mate_in == 0) fail("bm, am or dm names no move and no mate");
    return puzzle;
}

std::optional<Puzzle> PuzzleReader::from_csv(const std::vector<std::string>& fields) {
    constexpr std::size_t max_titles = 100;
    const auto column = [&](auto wanted) {
        const auto found = std::ranges::find_if(fields, wanted);
        return found == fields.end() ? SIZE_MAX : static_cast<std::size_t>(found - fields.begin());
    };
    const auto named = [&](std::string_view name) {
        return column([&](const std::string& field) { return lower_case(field) == name; });
    };
    if (named("fen") != SIZE_MAX) {
        const bool solution = named("moves") == SIZE_MAX;
        columns_ = {named("fen"), named(solution ? "solution" : "moves"), named("rating"), solution};
        if (columns_->moves == SIZE_MAX) fail("the header has no column Moves");
        return std::nullopt;
    }
    const std::size_t board = column(has_board);
    // A row with a damaged board is no title, and must not vanish as one.
    const bool title = column([](const std::string& field) { return std::ranges::count(field, '/') >= 5; }) == SIZE_MAX;
    if (title && !columns_ && puzzles_ == 0 && ++titles_ <= max_titles) return std::nullopt;
    const Columns at = columns_.value_or(Columns{board, board + 1, board + 2});
    if (std::max(at.fen, at.moves) >= fields.size()) fail("this is {}", no_kind_of_puzzle);

    Puzzle puzzle{GameState<Chess>(chess::parse_fen(fields[at.fen], chess960_))};
    play_moves(puzzle.game, fields[at.moves]);
    if (puzzle.game.plies() == 0) fail("the puzzle has no moves");
    const bool starts_with_solution = at.solution || puzzle.game.plies() % 2 == 1;
    if (starts_with_solution_.value_or(starts_with_solution) != starts_with_solution) {
        fail(
            "this row has an {} number of moves and those above do not, so it is unclear whether the moves start with "
            "the opponent's or with the solution",
            starts_with_solution ? "odd" : "even");
    }
    starts_with_solution_ = starts_with_solution;
    puzzle.line.assign(puzzle.game.moves().begin() + (starts_with_solution ? 0 : 1), puzzle.game.moves().end());
    puzzle.game.take_back(puzzle.line.size());
    if (at.rating < fields.size() && !fields[at.rating].empty()) puzzle.rating = puzzle_rating(fields[at.rating]);
    return puzzle;
}

}  // namespace chessrl
