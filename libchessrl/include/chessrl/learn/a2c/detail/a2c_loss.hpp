#pragma once

#include <chessrl/learn/a2c/detail/a2c_settings.hpp>
#include <chessrl/models/network.hpp>

namespace chessrl {

/// Positions with what was played in each, and what came of it.
struct A2cBatch {
    InputBatch positions;
    /// Indices among all the batch's moves.
    std::vector<std::uint32_t> chosen;
    std::vector<float> advantages;
    /// For the mover.
    std::vector<float> value_targets;
};

/// Sums over a batch's positions. `total` is policy + value_weight value - entropy_weight entropy.
struct A2cLoss {
    Var total;
    Var policy;
    Var value;
    Var entropy;
};

/// `temperature` must be the one that the moves were sampled at. `moments` is as in `HeadRequest`.
A2cLoss a2c_loss(GradGraph& graph, const Network& network, const A2cBatch& batch, float temperature,
                 const A2cSettings& settings, Buffer* moments = nullptr);

}  // namespace chessrl
