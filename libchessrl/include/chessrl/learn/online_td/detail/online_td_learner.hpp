#pragma once

#include <chessrl/learn/online_td/detail/online_td_trainer.hpp>

namespace chessrl {

/// Plays itself with a selective search, and trains its network at the interior nodes. See docs/online-td.md.
template <Game G>
class OnlineTdLearner final : public OnlineTdTrainer {
public:
    /// Starts from random weights, or from those of `init`.
    explicit OnlineTdLearner(const OnlineTdSettings& settings = {}, const Model* init = nullptr,
                             Backend& backend = cpu_backend())
        : OnlineTdTrainer(GameEncodings::of<G>(), G::record_extension, G::ply_limit, settings, init, backend) {
        check_shuffled_starts<G>(settings.chess960);
    }

private:
    [[nodiscard]] std::unique_ptr<OnlineSelfPlayBase> make_self_play(std::shared_ptr<const Network> network,
                                                                     const OnlineTdSettings& settings) const override {
        return std::make_unique<OnlineSelfPlay<G>>(std::move(network), settings);
    }
};

}  // namespace chessrl
