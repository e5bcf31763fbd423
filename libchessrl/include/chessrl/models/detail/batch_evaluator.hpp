#pragma once

#include <chessrl/games/detail/any_game.hpp>
#include <chessrl/models/detail/model.hpp>
#include <chessrl/models/network.hpp>

#include <functional>
#include <memory>

namespace chessrl {

/// Runs any model's network in floats, with no search. Any number of threads may use one at once.
class BatchEvaluator {
public:
    /// Throws unless the model is a whole network. One of a user's game gives only `values_of_pieces`.
    explicit BatchEvaluator(const Model& model);

    /// Each mover's expected result, from -1 to 1. The rules are not asked whether a game is over. `between` is called
    /// between passes of the network, and may throw.
    void values(const AnyPositions& positions, std::span<float> out, const std::function<void()>& between = {}) const {
        values_(positions, out, between);
    }
    /// The same for boards that are given as their pieces, which needs none of the game's code.
    struct Board {
        std::vector<Placed> pieces;
        Color mover;
    };
    [[nodiscard]] std::vector<float> values_of_pieces(std::span<const Board> boards) const;
    /// The probability of each of the game's `legal_moves`. Throws if the model has no policy.
    [[nodiscard]] std::vector<float> policy(const AnyGame& game) const;
    /// The same for many positions, in batches.
    [[nodiscard]] std::vector<std::vector<float>> policies(const AnyPositions& positions,
                                                           const std::function<void()>& between = {}) const;

private:
    std::shared_ptr<const Network> network_;
    std::function<void(const AnyPositions&, std::span<float>, const std::function<void()>&)> values_;
    std::function<std::vector<std::vector<float>>(const AnyPositions&, const std::function<void()>&)> policies_;
};

}  // namespace chessrl
