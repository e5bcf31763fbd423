#include <chessrl/core/detail/csv.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace chessrl {
namespace {

/// Among separators that are equally frequent, the earlier one wins: "1;0,5" holds a decimal comma.
constexpr std::string_view csv_separators = "\t;,";

/// Follows a record's characters one by one, to tell which of them are quoted.
class QuoteTracker {
public:
    explicit QuoteTracker(std::string_view separators) : separators_(separators) {}

    enum class Role : std::uint8_t { text, opening_quote, closing_quote, separator };

    Role add(char c) {
        const State before = state_;
        if (before == State::quoted) {
            if (c != '"') return Role::text;
            state_ = State::after_quote;
            return Role::closing_quote;
        }
        if (c == '"' && before != State::unquoted) {
            state_ = State::quoted;
            // Two quotes in a row inside a quoted field stand for one.
            return before == State::after_quote ? Role::text : Role::opening_quote;
        }
        // This runs for every byte, and `string_view::find` would call into the C library each time.
        if (std::ranges::find(separators_, c) != separators_.end()) {
            state_ = State::field_start;
            return Role::separator;
        }
        if (c != ' ' || before != State::field_start) state_ = State::unquoted;
        return Role::text;
    }

    [[nodiscard]] bool quoted() const { return state_ == State::quoted; }

private:
    enum class State : std::uint8_t { field_start, unquoted, quoted, after_quote };

    std::string_view separators_;
    State state_ = State::field_start;
};

void split_csv_fields(std::string_view text, std::string_view separator, std::vector<std::string>& fields) {
    if (text.find('"') == std::string_view::npos) {
        // Most rows have no quotes, and their fields can be copied whole.
        const std::vector<std::string_view> pieces = split(text, separator.front());
        fields.assign(pieces.begin(), pieces.end());
        return;
    }
    fields.assign(1, "");
    QuoteTracker tracker(separator);
    for (const char c : text) {
        const QuoteTracker::Role role = tracker.add(c);
        if (role == QuoteTracker::Role::text) fields.back() += c;
        if (role == QuoteTracker::Role::opening_quote) fields.back().clear();  // drops any spaces before it
        if (role == QuoteTracker::Role::separator) fields.emplace_back();
    }
}

}  // namespace

bool CsvReader::fill() {
    constexpr std::streamsize block_size = 1 << 16;
    if (unread_.empty() && in_ != nullptr) {
        block_.resize(block_size);
        unread_ = std::string_view(block_).substr(0, in_->rdbuf()->sgetn(block_.data(), block_size));
    }
    return !unread_.empty();
}

bool CsvReader::take(char wanted) {
    if (!fill() || unread_.front() != wanted) return false;
    unread_.remove_prefix(1);
    return true;
}

bool CsvReader::next(CsvRecord& record) {
    if (!fill()) return false;
    record.text.clear();
    record.line = lines_ended_ + 1;
    record.bytes = 0;
    record.has_line_end = false;

    QuoteTracker tracker(csv_separators);
    std::array<std::size_t, csv_separators.size()> separator_counts{};
    while (!record.has_line_end && fill()) {
        const char c = unread_.front();
        unread_.remove_prefix(1);
        ++record.bytes;
        if (c == '\n' || c == '\r') {
            const bool is_crlf = c == '\r' && take('\n');
            record.bytes += is_crlf ? 1 : 0;
            ++lines_ended_;
            record.has_line_end = !tracker.quoted();
            if (tracker.quoted()) record.text += is_crlf ? "\r\n" : std::string(1, c);
        } else {
            record.text += c;
            if (tracker.add(c) == QuoteTracker::Role::separator) ++separator_counts[csv_separators.find(c)];
        }
        if (record.bytes <= 3) {
            if (record.text == "\xFF\xFE" || record.text == "\xFE\xFF") fail("the text is UTF-16; save it as UTF-8");
            if (record.text == "\xEF\xBB\xBF") {
                record.text.clear();
                tracker = QuoteTracker(csv_separators);
            }
        }
        if (record.text.size() > max_record_bytes_) {
            fail("line {} {} {} bytes", record.line,
                 tracker.quoted() ? "opens a quote that is not closed within" : "is longer than", max_record_bytes_);
        }
    }
    record.has_open_quote = tracker.quoted();

    const auto most_frequent = std::ranges::max_element(separator_counts) - separator_counts.begin();
    split_csv_fields(record.text, csv_separators.substr(most_frequent, 1), record.fields);
    return true;
}

std::string not_a_formula(std::string_view text) {
    const bool is_formula = trim(text).find_first_of("=+-@") == 0 && !parse_real(trim(text));
    return (is_formula ? "'" : "") + std::string(text);
}

std::string csv_field(std::string_view text) {
    if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(text);
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

}  // namespace chessrl
