#include <fmt/format.h>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/games/detail/other_games.hpp>

#include <algorithm>

namespace chessrl {
namespace {

/// The text with each file as `f` and each digit as `9`, and without closing signs such as `!`.
std::string move_shape(std::string_view move) {
    std::string shape(move.substr(0, move.find_first_of("!?+")));
    for (char& c : shape) {
        if (c >= 'a' && c <= 'h') c = 'f';
        if (c >= '0' && c <= '9') c = '9';
    }
    return shape;
}

/// Whether the text has a number that only the larger draughts board has a square for.
bool names_large_square(std::string_view text) {
    while (true) {
        text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
        if (digits.empty()) return false;
        if (parse_unsigned(digits) > 32) return true;
        text.remove_prefix(digits.size());
    }
}

}  // namespace

std::optional<std::string_view> game_of_position(std::string_view text) {
    const std::string lower = lower_case(trim(text).substr(0, 100));
    const std::string_view board = std::string_view(lower).substr(0, lower.find(' '));
    const auto holds_only = [&](const char* letters) { return board.find_first_not_of(letters) == std::string::npos; };
    if (board.starts_with("w:") || board.starts_with("b:")) {
        const std::string_view pieces = board.substr(0, std::min(board.find(":h"), board.find(":f")));
        return names_large_square(pieces) ? "international" : "draughts";
    }
    if (std::ranges::count(board, '/') == 7 && holds_only("pnbrqk12345678/")) return "chess";
    if (std::ranges::count(board, '/') == 5 && holds_only("xo1234567/")) return "connect-four";
    if (!board.empty() && holds_only("1234567")) return "connect-four";
    return std::nullopt;
}

std::optional<std::string_view> game_of_first_move(std::string_view move) {
    const std::string shape = move_shape(move);
    if (shape == "f9" || shape == "Nf9") return "chess";
    // White's front row is 31 to 35 on the large board, and 21 to 24 on the small one.
    if (shape == "99-99" && move[0] == '3') return "international";
    if (shape == "ff9" || shape == "99-99" || shape == "9-99") return "draughts";
    if (shape == "f9-f9" || shape == "f9f9") {
        // No first move of chess is diagonal, and each one of draughts is.
        const std::string_view to = move.substr(shape.size() - 2);
        return std::abs(to[0] - move[0]) == std::abs(to[1] - move[1]) ? "draughts" : "chess";
    }
    return std::nullopt;
}

std::string other_game_hint(std::optional<std::string_view> apparent, std::string_view expected) {
    if (!apparent || *apparent == expected) return "";
    return fmt::format("; this looks like {0}, so give --game {0}", *apparent);
}

}  // namespace chessrl
