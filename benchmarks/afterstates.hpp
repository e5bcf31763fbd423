#pragma once

#include <chessrl/games/detail/game_state.hpp>
#include <chessrl/games/draughts/draughts.hpp>

namespace chessrl {

/// 512 draughts positions after 0, 8, ... 56 random plies.
inline std::vector<GameState<Draughts>> decision_positions() {
    std::vector<GameState<Draughts>> games(512);
    Random random(3);
    for (std::size_t i = 0; i < games.size(); ++i)
        play_random_opening(games[i], static_cast<int>(i % 8 * 8), false, random);
    return games;
}

}  // namespace chessrl
