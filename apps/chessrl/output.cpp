#include "output.hpp"

#include <unistd.h>

#include <chessrl/core/error.hpp>

#include <iostream>

namespace chessrl::cli {
namespace {

/// On one line, with a space after each colon and comma. Names come from files, and need not be UTF-8.
std::string json_line(const Json& json) {
    std::string line;
    for (const char c : json.dump(0, ' ', false, Json::error_handler_t::replace)) {
        if (c != '\n') line += c;
        if (c == '\n' && line.ends_with(',')) line += ' ';
    }
    return line;
}

}  // namespace

Json number_or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

Json match_json(const MatchResult& result) {
    return {{"wins", result.wins},
            {"draws", result.draws},
            {"losses", result.losses},
            {"score", result.score()},
            {"elo", result.elo()},
            {"elo_low", result.elo_low()},
            {"elo_high", result.elo_high()},
            {"elo_bounded", result.elo_is_bounded()},
            {"normalised_elo", result.normalised_elo()},
            {"score_low", result.score_interval().low},
            {"score_high", result.score_interval().high},
            {"score_margin", result.score_margin()},
            {"pairs", result.pairs},
            {"forfeits", result.forfeits[0] + result.forfeits[1]},
            {"forfeits_a", result.forfeits[0]},
            {"forfeits_b", result.forfeits[1]},
            {"repeated_pairs", result.repeats}};
}

void print_result(bool as_json, const Json& json, std::string_view text) {
    if (!(std::cout << (as_json ? json_line(json) : std::string(text)) << '\n' << std::flush))
        fail("cannot write to standard output");
}

void print_note(const std::string& note) { std::cerr << note + "\n"; }

ProgressLine::ProgressLine() : terminal_(::isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(std::string_view status) {
    // A line that wrapped could not be redrawn, so wrapping is off while it is written.
    std::cerr << fmt::format(fmt::runtime(terminal_ ? "\r\x1b[?7l{}\x1b[K\x1b[?7h" : "{}\n"), status);
    drawn_ = terminal_;
    next_ = watch_.seconds() + (terminal_ ? 0.2 : 5);
}

void ProgressLine::note(std::string_view message) {
    clear();
    std::cerr << fmt::format("{}\n", message);
}

void ProgressLine::clear() {
    if (drawn_) std::cerr << "\r\x1b[K";
    drawn_ = false;
}

}  // namespace chessrl::cli
