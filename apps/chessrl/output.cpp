#include "output.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <chessrl/core/error.hpp>

#include <iostream>

namespace chessrl::cli {
namespace {

std::string dump(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

JsonObject& JsonObject::add(std::string_view key, std::string_view text) { return add_json(key, dump(text)); }

JsonObject& JsonObject::add(std::string_view key, const std::vector<std::string>& texts) {
    return add_json(key, dump(texts));
}

JsonObject& JsonObject::add_json(std::string_view key, std::string_view json) {
    if (!nlohmann::json::accept(json)) fail("the {} is not valid JSON", key);
    members_ += fmt::format("{}{}: {}", members_.empty() ? "" : ", ", dump(key), json);
    return *this;
}

JsonObject to_json(const MatchResult& result) {
    JsonObject json;
    json.add("wins", result.wins).add("draws", result.draws).add("losses", result.losses).add("score", result.score());
    json.add("elo", result.elo()).add("elo_low", result.elo_low()).add("elo_high", result.elo_high());
    return json.add("score_margin", result.score_margin()).add_json("pairs", dump(result.pairs));
}

void print_result(bool as_json, const JsonObject& json, std::string_view text) {
    if (!(std::cout << (as_json ? json.text() : text) << '\n' << std::flush)) fail("cannot write to standard output");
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
