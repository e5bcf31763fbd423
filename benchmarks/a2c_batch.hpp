#pragma once

#include <chessrl/games/chess/chess.hpp>
#include <chessrl/games/detail/game_state.hpp>
#include <chessrl/learn/a2c/detail/a2c_loss.hpp>
#include <chessrl/models/detail/architectures.hpp>

namespace chessrl {

/// The source's network, and 128 positions from random games with made-up targets. PyTorch gets the same from a file.
struct A2cExample {
    static constexpr float temperature = 1.2F;

    A2cExample() {
        Random random(2);
        for (const auto& entry : weights.entries()) weights.randomise(entry.parameter, 0.15F, random);
        GameState<Chess> game;
        for (int i = 0; i < 128; ++i) {
            play_random_opening(game, static_cast<int>(random.below(150)), false, random);
            const auto moves = game.legal_moves();
            batch.chosen.push_back(batch.positions.offsets.back() +
                                   static_cast<std::uint32_t>(random.below(moves.size())));
            network->encoding().add<Chess>(game.position(), moves, batch.positions);
            batch.advantages.push_back(2 * random.uniform() - 1);
            batch.value_targets.push_back(2 * random.uniform() - 1);
        }
    }

    /// Leaves the gradient of the mean loss in `gradients`.
    A2cLoss backward() {
        graph.reset(weights, &gradients);
        const A2cLoss loss = a2c_loss(graph, *network, batch, temperature, settings);
        graph.backward((1.0F / 128) * loss.total);
        return loss;
    }

    A2cSettings settings = A2cSettings::preset("cjc");
    std::unique_ptr<Network> network = make_network(
        GameEncodings::of<Chess>(), {.network = "actor-critic", .widths = {128, 64}, .view = View::white}, Random(1));
    Parameters weights = network->parameters();
    Buffer gradients = weights.zeros();
    A2cBatch batch;
    GradGraph graph;
};

}  // namespace chessrl
