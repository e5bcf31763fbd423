#pragma once

#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/online_td/online_network.hpp>

namespace chessrl {

/// All of the `online-td` learner that does not depend on the game. A step is one move.
///
/// Each update builds on the one before, so a step has no chunks. It works on the online network's copy of the weights,
/// and takes that over at its end.
class OnlineTdTrainer : public Learner {
protected:
    /// What the search for one move did.
    struct Searched {
        std::uint64_t nodes = 0;
        std::uint64_t interior_nodes = 0;
        Divergence divergence{};
        /// Set if the move ends the game. Its result is unfinished at the ply cap.
        std::optional<Outcome> outcome{};
        /// The game's searched moves, this one included.
        int plies = 0;
    };

    OnlineTdTrainer(std::shared_ptr<OnlineNetworkBase> online, std::string_view game, std::string_view record_extension,
                    const OnlineTdSettings& settings, const Model* init);

    [[nodiscard]] const OnlineTdSettings& settings() const { return settings_; }
    /// The stream for the opening of the game that is under way.
    [[nodiscard]] Random opening_random() const;

    /// Finds the move after `moves`, which are indices among the legal ones from the opening on, and appends it.
    virtual Searched search_move(StepContext& context, const SelectiveOptions& options, Random random,
                                 std::vector<std::uint32_t>& moves) = 0;
    /// These two are about the game that `search_move` has just ended.
    virtual void train_on_outcome(int ply, Result result) = 0;
    [[nodiscard]] virtual std::string record(const Outcome& outcome) const = 0;

private:
    /// All that later steps depend on, beside the weights.
    struct RunState {
        std::vector<std::uint32_t> moves{};
        /// The heuristic's.
        float weight = 0;
        float live_rate = 1;
        /// Over the game under way.
        float divergence_sum = 0;
        std::uint64_t divergence_count = 0;
        std::uint64_t online_positions = 0;
    };

    StepReport step(StepContext& context) final;
    [[nodiscard]] Model current_model() const final;
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] float rate() const;
    /// Trains on the outcome and runs the controllers. Returns the epochs.
    int end_game(StepContext& context, Result result, int plies, RunState& run);

    OnlineTdSettings settings_;
    std::shared_ptr<OnlineNetworkBase> online_;
    Trainable state_;
    RunState run_;
};

}  // namespace chessrl
