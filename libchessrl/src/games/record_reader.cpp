#include <chessrl/games/detail/record_reader.hpp>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace chessrl {
namespace {

/// Scores and clocks stand at the start of a comment, so the rest of a long one is not kept.
constexpr std::size_t max_kept_comment_bytes = 1024;

constexpr auto word_ends = [] {
    std::array<bool, 256> ends{};
    for (const unsigned char c : "{}()[;%$ \t\f\v\x1a") ends[c] = true;  // and the closing NUL
    return ends;
}();

bool ends_word(char c) { return word_ends[static_cast<unsigned char>(c)]; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

bool is_ascii(std::string_view text) {
    std::uint64_t bits = 0;
    for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
        std::memcpy(&word, text.data(), sizeof word);
        bits |= word;
    }
    for (const unsigned char c : text) bits |= c;
    return (bits & 0x8080808080808080) == 0;
}

bool same_name(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, [](char x, char y) { return (x | 0x20) == (y | 0x20); });
}

/// PDN also scores a game as two points.
std::optional<Result> parse_result(std::string_view word) {
    if (word == "1-0" || word == "2-0") return Result::white_wins;
    if (word == "0-1" || word == "0-2") return Result::black_wins;
    if (word == "1/2-1/2" || word == "1-1" || word == "1/2") return Result::draw;
    return word == "*" ? std::optional(Result::unfinished) : std::nullopt;
}

/// A number with no dot after it stays, since in some games it is a move.
std::string_view without_move_number(std::string_view word) {
    const std::size_t digits = std::ranges::find_if_not(word, is_digit) - word.begin();
    if (digits == word.size() || word[digits] != '.') return word;
    return word.substr(std::min(word.size(), word.find_first_not_of('.', digits)));
}

/// Whether the first word that is no move number could be a move.
bool starts_like_moves(std::string_view text) {
    for (const std::string_view numbered : split_words(text.substr(0, 200))) {
        const std::string_view word = without_move_number(numbered);
        if (std::ranges::all_of(word, is_digit)) continue;
        const auto square = std::ranges::adjacent_find(
            word, [](char a, char b) { return a >= 'a' && a <= 'h' && b >= '1' && b <= '8'; });
        const bool numeric = is_digit(word[0]) && word.find_first_of("-x") <= 2 && word.size() <= 5;
        return word[0] == '{' || word.starts_with("O-O") || numeric || (word == "*" && is_digit(text[0])) ||
               (square != word.end() && square - word.begin() <= 4);
    }
    return true;
}

/// Whether the text starts with `[Name "`.
bool starts_like_tag(std::string_view text) {
    if (!text.starts_with('[')) return false;
    const std::size_t quote_at = text.substr(0, 100).find('"');
    if (quote_at == std::string_view::npos) return false;
    const std::string_view name = trim(text.substr(1, quote_at - 1));
    return !name.empty() &&
           std::ranges::all_of(name, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; });
}

/// The length of a tag's value, and of the value with its closing `"]`. Quotes inside need not be escaped.
std::optional<std::pair<std::size_t, std::size_t>> value_extent(std::string_view text) {
    for (std::size_t at = text.find('"'); at != std::string_view::npos; at = text.find('"', at + 1)) {
        std::size_t close = at + 1;
        while (close < text.size() && (text[close] == ' ' || text[close] == '\t')) ++close;
        if (close == text.size() || text[close] != ']') continue;
        const std::size_t backslashes = at - (text.substr(0, at).find_last_not_of('\\') + 1);
        // An escaped quote ends the value only if no other can, as in "C:\games\"].
        if (backslashes % 2 == 0 || text.find('"', close) == std::string_view::npos) return std::pair{at, close + 1};
    }
    return std::nullopt;
}

/// Applies `plain_typography` to all of a line but its comments. `in_comment` says whether it starts inside one.
std::string plain_outside_comments(std::string_view line, bool in_comment) {
    std::string plain;
    for (; !line.empty(); in_comment = !in_comment) {
        const std::size_t end = std::min(in_comment ? line.find('}') : line.find_first_of("{;"), line.size());
        plain += in_comment ? std::string(line.substr(0, end)) : plain_typography(line.substr(0, end));
        line.remove_prefix(end);
        if (!in_comment && line.starts_with(';')) return plain.append(line);
    }
    return plain;
}

/// A comment that ran to the end of its line, in braces.
std::string braced(std::string_view comment) {
    std::string text(comment);
    std::ranges::replace(text, '}', ')');
    return "{" + text + "}";
}

std::string unescape(std::string_view value) {
    if (value.find('\\') == std::string_view::npos) return std::string(value);
    std::string plain;
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (value[i] == '\\' && i + 1 < value.size() && (value[i + 1] == '"' || value[i + 1] == '\\')) ++i;
        plain += value[i];
    }
    return plain;
}

}  // namespace

RawRecord::Move::Move(std::string_view word, std::size_t line)
    : size_(static_cast<std::uint8_t>(std::min(word.size(), sizeof letters_))), line_(line) {
    std::memcpy(letters_.data(), word.data(), size_);
}

int RawRecord::rating(Color color) const {
    const std::string_view text = tag(std::string(side_names[color]) + "Elo").value_or("");
    const std::size_t digits = std::ranges::find_if_not(text, is_digit) - text.begin();
    return digits <= 4 ? static_cast<int>(parse_unsigned(text.substr(0, digits)).value_or(0)) : 0;
}

std::optional<std::string_view> RawRecord::tag(std::string_view name) const {
    for (const auto& [key, value] : tags) {
        if (same_name(key, name) && !trim(value).empty()) return trim(value);
    }
    return std::nullopt;
}

std::optional<std::string_view> RawRecord::apparent_game() const {
    if (const std::string_view type = tag("GameType").value_or("0"); type != "0")
        return split(type, ',')[0] == "20" ? "international" : "draughts";
    if (lower_case(tag("Variant").value_or("")) == "connect-four") return "connect-four";
    if (const auto fen = tag("FEN")) return game_of_position(*fen);
    const auto first = std::ranges::find_if_not(moves, &Move::is_number);
    return first == moves.end() ? std::nullopt : game_of_first_move(first->text());
}

bool RecordScanner::is_pdn(const RawRecord& record) const {
    const auto game = typed_ ? std::nullopt : record.apparent_game();
    return game == "draughts" || game == "international";
}

void RecordScanner::fault(RawRecord& record, std::string cause) const {
    if (!record.fault.empty()) return;
    record.fault = std::move(cause);
    record.fault_line = line_number_;
    if (record.line == 0) record.line = line_number_;
}

void RecordScanner::remark(RawRecord& record, std::string_view text, bool is_new) {
    if (!keep_remarks_ || !record.fault.empty()) return;
    if (is_new || record.remarks.empty()) {
        record.remarks.push_back({record.moves.size(), ""});
        remark_bytes_ += sizeof(RawRecord::Remark);
    }
    record.remarks.back().text += text;
    remark_bytes_ += text.size();
    if (remark_bytes_ > max_comment_bytes)
        fault(record, fmt::format("its comments and variations have more than {} bytes", max_comment_bytes));
}

/// A comment may quote tags or a whole game. So this looks ahead: braces do not nest, and a comment was left open if
/// the next brace is not a closing one.
bool RecordScanner::comment_was_left_open() {
    const std::string_view text = trim(line_);
    if (comment_closes_ || text.empty()) return false;
    const bool starts_game = starts_like_tag(text) || (comment_had_result_ && text.starts_with("1."));
    comment_had_result_ = parse_result(text.substr(text.rfind(' ') + 1)).has_value();
    if (!starts_game) return false;

    const std::string* line = &line_;
    for (std::size_t bytes = 0, ahead = 0; bytes <= max_comment_bytes; line = &lines_ahead_[ahead++]) {
        if (const std::size_t brace = line->find_first_of("{}"); brace != std::string::npos) {
            comment_closes_ = (*line)[brace] == '}';
            break;
        }
        bytes += line->size() + sizeof(std::string);
        if (ahead < lines_ahead_.size()) continue;
        std::string next;
        if (!lines_.next(next)) break;
        lines_ahead_.push_back(std::move(next));
    }
    return !comment_closes_;
}

bool RecordScanner::next_line(RawRecord& record) {
    if (lines_ahead_.empty()) {
        if (!lines_.next(line_)) return false;
    } else {
        line_ = std::move(lines_ahead_.front());
        lines_ahead_.pop_front();
    }
    ++line_number_;
    // Tags keep their bytes. Elsewhere a no-break space is a space.
    if (!trim(line_).starts_with('[') && !is_ascii(line_))
        line_ = keep_remarks_ ? plain_outside_comments(line_, in_comment_) : plain_typography(line_);
    if (in_comment_ || depth_ > 0) remark(record, "\n");
    rest_ = line_;
    const std::string_view text = trim(line_);
    if (in_comment_) return !comment_was_left_open();
    const bool title = !seen_game_ && record.line == 0 && !starts_like_tag(text) && !starts_like_moves(text);
    if (title || line_.starts_with('%')) rest_ = {};
    return true;
}

bool RecordScanner::scan_tag(RawRecord& record) {
    const std::size_t open = rest_.find('"');
    const std::string_view name = trim(rest_.substr(1, open - 1));
    if (in_moves_ || std::ranges::any_of(record.tags, [&](const auto& tag) { return same_name(tag.first, name); }))
        return true;
    if (record.line == 0) record.line = line_number_;

    const std::string_view after = rest_.substr(open + 1);
    const auto extent = value_extent(after.substr(0, max_tag_bytes));
    if (!extent) {
        fault(record, fmt::format("the tag {} is not closed within its line and {} bytes", name, max_tag_bytes));
    } else if (record.tags.size() == max_tags) {
        fault(record, fmt::format("there are more than {} tags", max_tags));
    } else {
        record.tags.emplace_back(name, unescape(after.substr(0, extent->first)));
    }
    rest_ = extent ? after.substr(extent->second) : std::string_view();
    return false;
}

bool RecordScanner::scan_word(RawRecord& record) {
    const std::string_view whole =
        rest_.substr(0, std::find_if(rest_.begin() + 1, rest_.end(), ends_word) - rest_.begin());
    rest_.remove_prefix(whole.size());
    if (depth_ > 0 || whole[0] == '$') {
        remark(record, whole, depth_ == 0);
        return false;
    }

    const std::string_view word = without_move_number(whole);
    // In PDN, 0-0 is not castling: it ends a game that both sides forfeited.
    const auto result = word == "0-0" && is_pdn(record) ? Result::unfinished : parse_result(word);
    const bool null_move = word == "--";
    const bool sign = !result && !null_move && !word.empty() &&
                      (word == "e.p." || word == "N" ||
                       std::ranges::none_of(word, [](char c) { return is_letter(c) || is_digit(c); }));
    if (sign && word != "e.p.") remark(record, word, true);
    if (sign) return false;
    if (record.line == 0) record.line = line_number_;
    in_moves_ = true;
    if (result) {
        record.result = *result;
        // A comment that follows the result on its line is still about this game.
        const std::string_view after = trim(rest_);
        if (const std::size_t close = after.find('}');
            keep_remarks_ && after.starts_with('{') && close != std::string_view::npos) {
            remark(record, after.substr(0, close + 1), true);
            rest_ = after.substr(close + 1);
        }
    } else if (record.moves.size() == max_plies) {
        fault(record, fmt::format("the game is longer than {} plies", max_plies));
    } else if (!word.empty()) {
        record.moves.emplace_back(word, line_number_);
    }
    return result.has_value();
}

/// Most of any file is move numbers and moves. This takes them quickly, and stops at whatever else there is.
void RecordScanner::scan_plain_moves(RawRecord& record) {
    const char* at = rest_.data();
    const char* const end = at + rest_.size();  // `line_` has a NUL there, which stops each loop
    while (record.moves.size() < max_plies) {
        while (*at == ' ') ++at;
        const char* word = at;
        while (is_digit(*word)) ++word;
        if (word != at && *word != '.') break;
        while (*word == '.' || *word == ' ') ++word;
        at = word;
        if (!is_letter(word[0]) || ends_word(word[1]) || word[1] == '.') break;
        while (!ends_word(*at)) ++at;
        record.moves.emplace_back(std::string_view(word, at), line_number_);
    }
    rest_ = {at, end};
}

void RecordScanner::scan_comment(RawRecord& record) {
    const std::size_t close = rest_.find('}');
    in_comment_ = close == std::string_view::npos;
    const std::size_t length = in_comment_ ? rest_.size() : close + 1;
    if (keep_comments_ && depth_ == 0) {
        if (record.comments.empty() || record.comments.back().after != record.moves.size())
            record.comments.push_back({record.moves.size(), ""});
        std::string& text = record.comments.back().text;
        if (text.size() < max_kept_comment_bytes)
            text.append(rest_.substr(0, std::min(close, max_kept_comment_bytes))) += ' ';
    }
    remark(record, rest_.substr(0, length));
    rest_.remove_prefix(length);
    comment_bytes_ += length;
    if (comment_bytes_ > max_comment_bytes)
        fail("the comment from line {} is not closed within {} bytes", comment_line_, max_comment_bytes);
}

bool RecordScanner::scan_movetext(RawRecord& record) {
    if (in_moves_ && depth_ == 0) scan_plain_moves(record);
    if (rest_.empty() || starts_like_tag(rest_)) return false;
    const char c = rest_[0];
    if (c == '$' || !ends_word(c)) return scan_word(record);
    const bool comments_out_line = c == ';' || (c == '%' && (record.moves.empty() || is_pdn(record)));
    if (keep_remarks_ && (comments_out_line ? c == ';' : depth_ > 0 || c == '{' || c == '('))
        remark(record, comments_out_line ? braced(rest_.substr(1)) : std::string(1, c), depth_ == 0);
    rest_.remove_prefix(comments_out_line ? rest_.size() : 1);
    if (c == '{') {
        in_comment_ = true;
        comment_closes_ = false;
        comment_had_result_ = parse_result(trim(rest_).substr(trim(rest_).rfind(' ') + 1)).has_value();
        comment_line_ = line_number_;
        comment_bytes_ = 0;
    }
    if (c == '(') ++depth_;
    if (depth_ > max_nesting && record.fault.empty())
        fault(record, fmt::format("variations are nested more than {} deep", max_nesting));
    if (c == ')' && depth_ > 0) {
        --depth_;
    } else if (c == ')' || c == '}' || (c == '[' && depth_ == 0)) {
        fault(record, fmt::format("unexpected '{}'", c));
    }
    return false;
}

bool RecordScanner::next(RawRecord& record) {
    record.tags.clear();  // the lists keep their memory
    record.moves.clear();
    record = {.tags = std::move(record.tags), .moves = std::move(record.moves)};
    in_moves_ = false;
    depth_ = remark_bytes_ = 0;
    for (bool ended = false; !ended;) {
        if (rest_.empty()) {
            ended = !next_line(record);
        } else if (in_comment_) {
            scan_comment(record);
        } else {
            ended = starts_like_tag(rest_) ? scan_tag(record) : scan_movetext(record);
        }
    }
    if (in_comment_ && record.fault.empty()) {
        fault(record, fmt::format("the comment from line {} is not closed", comment_line_));
        record.fault_line = comment_line_;
    }
    if (depth_ > 0) fault(record, "a variation is not closed");
    in_comment_ = false;
    seen_game_ = true;

    const Result tagged =
        parse_result(plain_typography(record.tag("Result").value_or("*"))).value_or(Result::unfinished);
    if (tagged != Result::unfinished) {
        if (record.result != Result::unfinished && record.result != tagged) {
            record.warning = fmt::format("the Result tag says {}, and the moves end in {}; the tag counts",
                                         result_token(tagged), result_token(record.result));
        }
        record.result = tagged;
    }
    return record.line != 0;
}

RawRecord RecordScanner::scan_moves(std::string_view text) {
    std::istringstream in{std::string(text)};
    RecordScanner scanner(in);
    scanner.typed_ = scanner.seen_game_ = true;
    RawRecord record;
    scanner.next(record);
    if (!record.fault.empty()) fail("bad moves: {}", record.fault);
    if (RawRecord more; scanner.next(more)) fail("bad moves: more follow the game's result");
    if (record.tag("FEN")) fail("bad moves: give the position apart from them, and not as a FEN tag");
    return record;
}

}  // namespace chessrl
