#pragma once

#include <chessrl/games/detail/any_game.hpp>

#include <map>

// How Fabien Letouzey's Hub protocol writes its lines, and the positions and moves of both kinds of draughts. Squares
// are listed and numbered in reading order. The protocol has no Russian draughts, so there we follow pydraughts: a
// position is in reading order too, but a move numbers the squares along the ranks from a1, which is 1, to h8.

namespace chessrl::hub {

/// A line of the form `command name=value name="two words" flag`.
struct Line {
    explicit Line(std::string_view text);

    [[nodiscard]] bool has(const std::string& name) const { return values.contains(name); }
    /// Empty if it is missing.
    [[nodiscard]] std::string operator[](const std::string& name) const { return has(name) ? values.at(name) : ""; }

    std::string command;
    std::map<std::string, std::string> values;
};

/// ` name=value`, with quotes if the value needs them. The protocol cannot write a quote, so each becomes an
/// apostrophe.
std::string argument(std::string_view name, std::string_view value);

/// What the protocol calls a game. Throws if it is not a kind of draughts.
std::string_view variant_of(std::string_view game);

/// The side to move, and then a letter for each square.
std::string format_position(const AnyGame& game);
AnyGame parse_position(std::string_view game, std::string_view text);

/// A line of legal moves from the game's position. A capture lists its start, its end and what it takes: `28x19x23`.
std::vector<std::string> format_line(AnyGame game, std::span<const std::string> moves);
/// Gives the move as the game writes it. Throws if it is not legal.
std::string parse_move(const AnyGame& game, std::string_view text);

/// A score counts men, and a win in n plies is 100 less n hundredths. This is the least score of a win.
inline constexpr double least_win = 90;

}  // namespace chessrl::hub
