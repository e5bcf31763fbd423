#pragma once

#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/online_td/detail/online_game.hpp>

namespace chessrl {

/// All of the `online-td` learner that does not depend on the game.
///
/// In a step, each of the parallel games is a chunk. It makes some moves with a copy of the weights, which it trains
/// inside its searches, and the step ends with the mean of the copies. A single game is no chunk: it runs on the
/// driver's thread, and the others share its convolutions.
class OnlineTdTrainer : public Learner {
protected:
    OnlineTdTrainer(const GameEncodings& game, std::string_view record_extension, int ply_limit,
                    const OnlineTdSettings& settings, const Model* init, Backend& backend);

    [[nodiscard]] virtual std::unique_ptr<OnlineSelfPlayBase> make_self_play(
        std::shared_ptr<const Network> network, const OnlineTdSettings& settings) const = 0;

private:
    /// What the controller of the heuristic's weight keeps from game to game.
    struct Control {
        float weight = 0;
        float lead = 0;
    };

    StepReport step(StepContext& context) final;
    [[nodiscard]] Model current_model() const final;
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] Replay fresh_replay() const;
    [[nodiscard]] std::vector<OnlineGame> first_games() const;
    /// One game's part of a step. It leaves its weights in the worker's network.
    OnlineTurn play(std::size_t index, int worker, const OnlineStep& step, BoardObserver show);
    /// These two play the step's moves, and leave the weights after them in `next_`.
    std::vector<OnlineTurn> play_alone(const OnlineStep& step);
    std::vector<OnlineTurn> play_in_chunks(StepContext& context, const OnlineStep& step);
    void adjust(Control& control, const EndedOnlineGame& game) const;

    OnlineTdSettings settings_;
    GameEncodings game_;
    int ply_limit_;
    /// The games update copies of its state, so it only keeps their mean and the average of that over the steps.
    Trainer trainer_;
    Replay replay_;
    std::vector<OnlineGame> games_;
    Control control_;

    /// Scratch for one step.
    std::vector<std::unique_ptr<OnlineSelfPlayBase>> workers_;
    Trainable next_;
};

}  // namespace chessrl
