#pragma once

#include <chessrl/games/chess/chess.hpp>
#include <chessrl/learn/supervised/detail/supervised_loss.hpp>
#include <chessrl/models/detail/architectures.hpp>

namespace chessrl {

/// A residual network on the 19 planes, and a batch of positions from random games. Its weights are all disturbed, so
/// that none is zero or one.
struct ResnetExample {
    ResnetExample(int blocks, int channels, std::size_t positions) : network(disturbed(blocks, channels)) {
        Random random(2);
        GameState<Chess> game;
        while (examples.played.size() < positions) {
            play_random_opening(game, static_cast<int>(random.below(80)), false, random);
            examples.add<Chess>(
                *network, {game.position(), random.pick(game.legal_moves()), static_cast<Result>(random.below(4))});
        }
    }

    static std::unique_ptr<Network> disturbed(int blocks, int channels) {
        const GameEncodings chess = GameEncodings::of<Chess>();
        const auto fresh = make_network(chess, {"resnet", {channels}, blocks, View::white}, Random(1));
        std::array tensors{fresh->parameters(), fresh->statistics()};
        Random random(3);
        for (Parameters& values : tensors) {
            Parameters noise = values;
            for (const auto& entry : noise.entries())
                noise.randomise(entry.parameter, entry.parameter.shape.rank() == 4 ? 0.005F : 0.1F, random);
            values.values().blend(1, noise.values(), 1);
        }
        return load_network(chess, fresh->model(tensors[0], tensors[1]));
    }

    std::unique_ptr<Network> network;
    Examples examples;
};

}  // namespace chessrl
