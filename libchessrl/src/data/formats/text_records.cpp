#include "data/formats/text_records.hpp"

#include <chessrl/core/detail/csv.hpp>

#include "core/json.hpp"
#include "data/formats/written_score.hpp"

namespace chessrl {
namespace {

using FieldRole = TextField::Role;

constexpr const char* not_a_position = "it is not a FEN with a score or a result, such as FEN | 35 | 1.0";

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// The role of a column, a key or an EPD operation. Of a name such as `white_score` or `Eval (cp)`, one word decides.
std::optional<FieldRole> role_by_name(std::string_view name) {
    std::string plain = lower_case(name);
    if (is_among(plain, {"move", "bm", "bestmove", "best_move", "best move", "line", "pv"})) return FieldRole::move;
    std::ranges::replace_if(plain, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; }, ' ');
    const std::vector<std::string_view> words = split_words(plain);
    const auto has = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(words, [&](std::string_view word) { return is_among(word, names); });
    };
    if (has({"depth", "nodes", "time"})) return std::nullopt;
    if (has({"result", "res", "wdl", "outcome", "c9", "pgn"})) return FieldRole::result;
    if (has({"mate", "dm"})) return FieldRole::mate;
    if (has({"score", "eval", "evaluation", "value", "cp", "centipawns", "ce"})) return FieldRole::score;
    return std::nullopt;
}

void add_named_field(std::string_view name, std::string_view text, TextRecord& record) {
    if (const auto role = role_by_name(name)) record.fields.push_back({*role, std::string(trim(text))});
    if (name == "ce" || name == "dm") record.score_view = LabelView::mover;  // as the EPD standard has them
    if (name == "hmvc" || name == "fmvn") record.fen += fmt::format(" {} {};", name, text);
}

/// Adds an operation such as `c9 1-0` or `result=0.5`, or else each word as a field of its own.
void add_words(std::string_view text, TextRecord& record) {
    while (!(text = trim(text)).empty()) {
        const std::size_t end = std::min(text.find_first_of(" \t="), text.size());
        const std::string_view word = text.substr(0, end);
        const bool is_name = std::isalpha(static_cast<unsigned char>(text[0])) != 0 && !WrittenScore::parse(word);
        if (is_name && end < text.size()) return add_named_field(word, text.substr(end + 1), record);
        if (word.empty()) fail("{}", not_a_position);
        const bool in_brackets = word.starts_with('[') && word.ends_with(']');
        if (in_brackets) {
            record.fields.push_back({FieldRole::result, std::string(word.substr(1, word.size() - 2))});
        } else {
            record.fields.push_back({FieldRole::unnamed, std::string(word)});
        }
        text.remove_prefix(end);
    }
}

bool starts_with_board(std::string_view text) {
    return std::ranges::count(text.substr(0, text.find_first_of(" \t")), '/') >= 3;
}

/// The length of the FEN that a cell starts with. Its last fields may be missing. One number after them is the
/// halfmove clock only if `is_own_column`, since it could as well be a score.
std::size_t fen_length(std::string_view cell, bool is_own_column) {
    const std::vector<std::string_view> words = split_words(cell);
    const auto is_of = [&](std::size_t index, std::string_view letters) {
        return index < words.size() && words[index].find_first_not_of(letters) == std::string_view::npos;
    };
    constexpr std::string_view counter = "0123456789";
    std::size_t count = std::min<std::size_t>(words.size(), 4);
    if (!is_of(2, "KQkqABCDEFGHabcdefgh-") && words.size() < 5) count = std::min<std::size_t>(count, 2);
    if ((is_of(4, counter) && is_of(5, counter)) || (is_of(4, "-") && is_of(5, "-"))) {
        count = 6;
    } else if (is_own_column && words.size() == 5 && (is_of(4, counter) || is_of(4, "-"))) {
        count = 5;
    }
    return words[count - 1].data() + words[count - 1].size() - cell.data();
}

/// A spreadsheet may have put the line in quotes, or added its own separators to one with bars.
std::vector<std::string> cells_of(std::string_view line) {
    std::vector<std::string> cells;
    if (line.find('|') == std::string_view::npos) {
        CsvRecord row;
        CsvReader(line).next(row);
        cells = std::move(row.fields);
    } else {
        for (const std::string_view cell : split(line, '|')) cells.emplace_back(cell);
    }
    for (std::string& cell : cells) {
        std::erase(cell, '"');
        cell.erase(cell.find_last_not_of(",; \t") + 1);
        cell.erase(0, cell.find_first_not_of(" \t"));
    }
    return cells;
}

/// Takes the fields of an object and of those inside it. Of a list of searches it takes the deepest, and of any other
/// list the first, which among variations is the best.
void add_json_fields(const std::string& name, const Json& value, TextRecord& record) {
    if (value.is_object()) {
        for (const auto& member : value.items()) add_json_fields(member.key(), member.value(), record);
    } else if (value.is_array()) {
        const auto depth = [](const Json& item) { return item.is_object() ? item.value("depth", Json()) : Json(); };
        const auto deepest = std::max_element(value.begin(), value.end(),
                                              [&](const Json& a, const Json& b) { return depth(a) < depth(b); });
        if (deepest != value.end()) add_json_fields(name, *deepest, record);
    } else if (!value.is_null()) {
        const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
        if (lower_case(name) == "fen") record.fen = text;
        add_named_field(name, text, record);
    }
}

}  // namespace

bool TextRecords::next_line() {
    while (lines_.next(line_)) {
        line_ = std::string(trim(plain_typography(line_)));
        const bool is_blank = line_.find_first_not_of("|,;\t \"\x1a") == std::string::npos;
        // A first column may hold a mate, such as #-3.
        const bool is_comment =
            line_.starts_with('#') && !WrittenScore::parse(line_.substr(0, line_.find_first_of("|,;\t")));
        if (!is_blank && !is_comment && !line_.starts_with("sep=")) return true;
    }
    return false;
}

bool TextRecords::next(TextRecord& record) {
    while (next_line()) {
        record = {.line = lines_.number()};
        try {
            if (line_.starts_with('{')) {
                record.is_named = true;
                add_json_fields("", parse_json(line_), record);
                if (record.fen.empty()) fail("it has no key \"fen\"");
            } else if (line_.starts_with("fen ") && starts_with_board(trim(std::string_view(line_).substr(4)))) {
                read_entry(record);
            } else if (!read_columns(record)) {
                continue;
            }
        } catch (const Error& error) {
            fail("line {}: {}", record.line, error.what());
        }
        return has_begun_ = true;
    }
    if (!has_begun_ && titles_ > 0) fail("line {}: {}", first_title_, not_a_position);
    return false;
}

void TextRecords::read_entry(TextRecord& record) {
    record.fen = line_.substr(4);
    record.is_named = true;
    record.score_view = record.result_view = LabelView::mover;
    constexpr int max_fields = 100;
    for (int count = 0; count < max_fields && next_line() && !line_.starts_with("fen "); ++count) {
        if (line_ == "e") return;
        add_words(line_, record);
    }
    fail("its entry does not end with a line 'e'");
}

bool TextRecords::take_header(std::span<const std::string> cells) {
    const auto names_fen = [](const std::string& cell) {
        return is_among(lower_case(cell), {"fen", "fens", "epd", "position", "board"});
    };
    if (std::ranges::none_of(cells, names_fen)) return false;
    header_.clear();
    for (const std::string& cell : cells) header_.push_back(role_by_name(cell));
    if (std::ranges::none_of(header_, [](const auto& role) { return role && role != FieldRole::move; }))
        header_.clear();
    return true;
}

bool TextRecords::read_columns(TextRecord& record) {
    const std::vector<std::string> cells = cells_of(line_);
    const std::size_t fen_column = std::ranges::find_if(cells, starts_with_board) - cells.begin();
    if (fen_column == cells.size()) {
        constexpr int max_titles = 10;
        if (take_header(cells)) return false;
        if (titles_++ == 0) first_title_ = record.line;
        if (!has_begun_ && titles_ <= max_titles && std::ranges::count(line_, '/') < 3) return false;
        if (!has_begun_) record.line = first_title_;
        fail("{}", not_a_position);
    }

    const std::string_view cell = cells[fen_column];
    const std::size_t length = fen_length(cell, fen_column + 1 < cells.size() && !cells[fen_column + 1].empty());
    record.fen = cell.substr(0, length);
    record.is_named = !header_.empty();
    if (cells.size() < header_.size()) fail("it has {} columns, and the header has {}", cells.size(), header_.size());
    add_words(cell.substr(length), record);
    for (std::size_t column = 0; column < cells.size(); ++column) {
        if (column == fen_column || cells[column].empty()) continue;
        if (!header_.empty()) {
            if (column >= header_.size()) fail("it has more columns than the header's {}", header_.size());
            if (header_[column]) record.fields.push_back({*header_[column], cells[column]});
        } else if (column < fen_column) {
            fail("the FEN is not its first column; name the columns in a header, such as id,fen,score,result");
        } else {
            add_words(cells[column], record);
        }
    }
    return true;
}

}  // namespace chessrl
