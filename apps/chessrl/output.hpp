#pragma once

#include <nlohmann/json.hpp>

#include <chessrl/chessrl.hpp>

#include <string>
#include <vector>

namespace chessrl::cli {

/// Its members stay in the order in which they were added.
using Json = nlohmann::ordered_json;

Json number_or_null(std::optional<double> number);
Json match_json(const MatchResult& result);

/// Writes a command's result to standard output, in the form that was asked for.
void print_result(bool as_json, const Json& json, std::string_view text);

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
