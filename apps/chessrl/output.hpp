#pragma once

#include <chessrl/core/profile.hpp>
#include <chessrl/match/statistics.hpp>

#include <string>
#include <vector>

namespace chessrl::cli {

/// A JSON object, built member by member.
class JsonObject {
public:
    JsonObject& add(std::string_view key, std::string_view text);
    JsonObject& add(std::string_view key, const std::vector<std::string>& texts);
    JsonObject& add(std::string_view key, const JsonObject& object) { return add_json(key, object.text()); }
    template <class Number>
        requires std::is_arithmetic_v<Number>
    JsonObject& add(std::string_view key, Number number) {
        return add_json(key, fmt::to_string(number));
    }
    /// Throws unless `json` is one JSON value.
    JsonObject& add_json(std::string_view key, std::string_view json);

    [[nodiscard]] std::string text() const { return fmt::format("{{{}}}", members_); }

private:
    std::string members_;
};

JsonObject to_json(const MatchResult& result);

/// Writes a command's result to standard output, in the form that was asked for.
void print_result(bool as_json, const JsonObject& json, std::string_view text);

/// Writes a line to standard error.
void print_note(const std::string& note);

/// A status line on standard error: redrawn in place on a terminal, and printed now and then elsewhere.
class ProgressLine {
public:
    ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { clear(); }

    /// Whether it is time to `show` again.
    [[nodiscard]] bool due() const { return watch_.seconds() >= next_; }
    void show(std::string_view status);
    /// Prints a line that stays.
    void note(std::string_view message);

private:
    void clear();

    bool terminal_;
    bool drawn_ = false;
    Stopwatch watch_;
    double next_ = 0;
};

}  // namespace chessrl::cli
