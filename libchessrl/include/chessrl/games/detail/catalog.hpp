#pragma once

#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/games/chess/chess.hpp>
#include <chessrl/games/connect_four/connect_four.hpp>
#include <chessrl/games/draughts/draughts.hpp>

#include <deque>

// The catalog of the games that can be named at run time. It is one list of names. What a layer needs of a game is a
// *part*: a type with a function `template <Game G> static Part of()`, which `for_game` looks up by the game's name.

/// The games that are compiled into the library.
#ifdef CHESSRL_ONLY_CHESS
#define CHESSRL_FOR_EACH_GAME(X) X(Chess)
#else
#define CHESSRL_FOR_EACH_GAME(X) X(Chess) X(Draughts) X(Connect4) X(International)
#endif

namespace chessrl {

/// The library's games, chess first, and then those that the program has registered.
const std::vector<std::string>& game_names();

/// Whether it is one of the library's own games.
bool is_built_in_game(std::string_view name);

namespace detail {

/// Its place among the `game_names`. Throws, naming the games, if there is none of this name.
std::size_t game_number(std::string_view name);
/// Throws if the name is taken, or is not in lower case.
void add_game_name(std::string_view name);

/// One for each of the `game_names`. A deque keeps them in place as it grows.
template <class Part>
std::deque<Part>& game_parts() {
#define CHESSRL_PART(G) Part::template of<G>(),
    static std::deque<Part> parts{CHESSRL_FOR_EACH_GAME(CHESSRL_PART)};
#undef CHESSRL_PART
    return parts;
}

}  // namespace detail

/// Throws, naming the games, if there is none of this name.
template <class Part>
const Part& for_game(std::string_view name) {
    return detail::game_parts<Part>().at(detail::game_number(name));
}

/// Adds a game with these parts. `register_game` calls it with all that the library has.
template <Game G, class... Parts>
void add_game() {
    std::tuple parts{Parts::template of<G>()...};
    detail::add_game_name(G::name);
    (detail::game_parts<Parts>().push_back(std::move(std::get<Parts>(parts))), ...);
}

/// Calls `f(G{})` for one of the library's own games. It is for the bindings' arrays of positions, whose code is
/// compiled only for those.
template <class F>
auto with_built_in_game(std::string_view name, F f) {
    std::size_t number = detail::game_number(name);
#define CHESSRL_TRY(G) \
    if (number-- == 0) return f(G());
    CHESSRL_FOR_EACH_GAME(CHESSRL_TRY)
#undef CHESSRL_TRY
    fail("arrays of positions are only for the library's own games, and not for {}", name);
}

/// Throws if shuffled starts are asked of a game that has none.
template <Game G>
void check_shuffled_starts(bool shuffled) {
    if (shuffled && !G::has_shuffled_starts) fail("chess960 does not apply to {}", G::name);
}

}  // namespace chessrl
