#pragma once

#include <chessrl/learn/online_td/detail/online_network.hpp>

namespace chessrl {

/// The source's value network, and 32 positions from random games.
struct ValueCnnExample {
    static constexpr float target = 0.4F;

    ValueCnnExample() {
        Random random(2);
        for (GameState<Chess> game; positions.size() < 32; positions.push_back(game.position()))
            play_random_opening(game, 21 + static_cast<int>(random.below(40)), false, random);
    }

    OnlineNetwork<Chess> online{OnlineTdSettings::preset("causal")};
    std::vector<chess::Position> positions;
};

}  // namespace chessrl
