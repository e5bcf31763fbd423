#pragma once

#include <chessrl/data/books.hpp>
#include <chessrl/search/yardsticks.hpp>

namespace chessrl {

/// Eight random plies after which `depth:2` finds neither side a small piece ahead.
template <Game G>
GameState<G> balanced_opening(Random random, bool shuffled = false) {
    constexpr int max_tries = 1000;
    MinimaxAgent<G> judge(2);
    GameState<G> game;
    for (int tries = 0; tries < max_tries; ++tries) {
        play_random_opening(game, 8, shuffled, random);
        auto moves = game.legal_moves();
        if (std::abs(judge.keep_best(game, moves)) < 50) break;
    }
    return game;
}

}  // namespace chessrl
