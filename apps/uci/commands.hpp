#pragma once

#include <chessrl/engine.hpp>

// The arguments of UCI's commands, from words to values.

namespace chessrl::uci {

using Words = std::span<const std::string_view>;

/// The game that `position` describes. Throws on a bad FEN or move.
GameState<Chess> parse_position_command(Words words, bool chess960);

/// With no limit at all, the search is infinite. Every `go` must get a move, so a fault in it is told to `complain`: an
/// unknown word or an illegal move is then passed over, and a limit that is no number counts as zero.
Engine<Chess>::Order parse_go(Words words, const GameState<Chess>& game, std::int64_t overhead,
                              const std::function<void(const std::string&)>& complain);

/// The name, in lower case, and the value of `setoption`. `words` must point into one line.
std::pair<std::string, std::string> parse_option(Words words);

}  // namespace chessrl::uci
