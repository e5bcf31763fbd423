#pragma once

#include <chessrl/games/detail/any_game.hpp>
#include <chessrl/models/detail/model.hpp>

#include <functional>
#include <memory>

namespace chessrl {

/// Runs any model's network in floats, with no search. Any number of threads may use one at once.
class BatchEvaluator {
public:
    /// Throws unless the model is a whole network for one of the library's games.
    explicit BatchEvaluator(const Model& model);

    /// Each mover's expected result, from -1 to 1. The rules are not asked whether a game is over. `between` is called
    /// between passes of the network, and may throw.
    void values(const AnyPositions& positions, std::span<float> out, const std::function<void()>& between = {}) const {
        values_(positions, out, between);
    }
    /// The probability of each of the game's `legal_moves`. Throws if the model has no policy.
    [[nodiscard]] std::vector<float> policy(const AnyGame& game) const;
    /// The same for many positions, in batches.
    [[nodiscard]] std::vector<std::vector<float>> policies(const AnyPositions& positions,
                                                           const std::function<void()>& between = {}) const;

private:
    std::function<void(const AnyPositions&, std::span<float>, const std::function<void()>&)> values_;
    std::function<std::vector<std::vector<float>>(const AnyPositions&, const std::function<void()>&)> policies_;
};

}  // namespace chessrl
