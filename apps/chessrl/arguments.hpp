#pragma once

#include <chessrl/games/record_reader.hpp>
#include <chessrl/match/player_spec.hpp>

#include "commands.hpp"

// From the commands' arguments to the library's types.

namespace chessrl::cli {

/// Calls `f(G{})` for the game that `--game` names, or else the first player that is bound to one, or else chess.
template <class F>
void with_chosen_game(const CommonArguments& common, const std::vector<PlayerSpec>& players, F f) {
    std::optional<std::string> name = common.game;
    for (const PlayerSpec& player : players) {
        if (!name) name = player.game();
    }
    with_game(name.value_or(std::string(Chess::name)), [&]<class G>(G game) {
        check_shuffled_starts<G>(common.chess960);
        f(game);
    });
}

template <Game G>
GameState<G> game_from(const CommonArguments& common, const PositionArguments& arguments) {
    GameState<G> game(parse_position<G>(arguments.fen.value_or(G::format_position(G::start())), common.chess960));
    play_moves(game, join(arguments.moves, " "));
    return game;
}

/// `otherwise` if no limit was given.
inline Limits limits_from(const LimitArguments& arguments, const Limits& otherwise) {
    if (!arguments.depth && !arguments.nodes && !arguments.movetime) return otherwise;
    return {.depth = arguments.depth.value_or(0),
            .nodes = arguments.nodes.value_or(0),
            .movetime = arguments.movetime.value_or(0)};
}

}  // namespace chessrl::cli
