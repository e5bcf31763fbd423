#pragma once

#include <optional>
#include <string>
#include <string_view>

// Tells which built-in game some text is from, so that a message can say more than that the text is bad.

namespace chessrl {

/// The name of the game in whose form a position is written.
std::optional<std::string_view> game_of_position(std::string_view text);

/// The name of the game in which this could be the first move from the start, if that is only one game.
std::optional<std::string_view> game_of_first_move(std::string_view move);

/// "; this looks like draughts, so give --game draughts", or nothing if `apparent` is none or is `expected`.
std::string other_game_hint(std::optional<std::string_view> apparent, std::string_view expected);

}  // namespace chessrl
