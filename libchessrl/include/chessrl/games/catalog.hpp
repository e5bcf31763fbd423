#pragma once

#include <chessrl/core/error.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/games/chess/chess.hpp>
#include <chessrl/games/connect_four/connect_four.hpp>
#include <chessrl/games/draughts/draughts.hpp>

/// The games that are compiled into the library and can be named at run time.
#define CHESSRL_FOR_EACH_GAME(X) X(Chess) X(Draughts) X(Connect4)

namespace chessrl {

inline std::vector<std::string> game_names() {
#define CHESSRL_NAME(G) std::string(G::name),
    return {CHESSRL_FOR_EACH_GAME(CHESSRL_NAME)};
#undef CHESSRL_NAME
}

/// Calls `f(G{})` for the game with this name.
template <class F>
auto with_game(std::string_view name, F f) {
#define CHESSRL_TRY(G) \
    if (name == G::name) return f(G());
    CHESSRL_FOR_EACH_GAME(CHESSRL_TRY)
#undef CHESSRL_TRY
    fail("unknown game {}; the games are {}", quote(name), join(game_names(), ", "));
}

/// Throws if shuffled starts are asked of a game that has none.
template <Game G>
void check_shuffled_starts(bool shuffled) {
    if (shuffled && !G::has_shuffled_starts) fail("chess960 does not apply to {}", G::name);
}

}  // namespace chessrl
