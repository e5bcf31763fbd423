#pragma once

#include <chessrl/learn/a2c/detail/rollout.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/match/detail/statistics.hpp>

namespace chessrl {

/// All of the `a2c` learner that does not depend on the game. A chunk plays some games to their end and gives their
/// gradient. The step adds the gradients in order, and makes one update.
class A2cTrainer : public Learner {
public:
    std::vector<std::optional<double>> evaluate(StepContext& context) final;

protected:
    enum class Opponent : std::uint8_t { random, greedy, snapshot };

    /// What the matches of one evaluation share.
    struct Evaluation {
        /// The weights after `steps` steps.
        Model model;
        std::uint64_t steps;
        Model snapshot;
        const std::atomic<bool>* stop;
    };

    A2cTrainer(const GameEncodings& game, std::string_view record_extension, const A2cSettings& settings,
               const Model* init, Backend& backend = cpu_backend());

    /// Plays the games that `rollout` was started for, and writes the first one's record if given a place for it.
    virtual void play_games(Rollout& rollout, Random random, std::string* record) const = 0;
    /// Plays an evaluation match on this thread.
    virtual MatchResult play_evaluation(const Evaluation& evaluation, Opponent opponent, std::string* record) const = 0;

    [[nodiscard]] const A2cSettings& settings() const { return settings_; }
    [[nodiscard]] const Network& network() const { return trainer_.network(); }

private:
    StepReport step(StepContext& context) final;
    [[nodiscard]] Model current_model() const final { return trainer_.model(); }
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] float temperature() const;
    [[nodiscard]] Schedule schedule() const;
    /// The number of the evaluation that follows this many steps, from 1; 0 if none does.
    [[nodiscard]] std::uint64_t evaluation_number(std::uint64_t steps) const;
    /// Plays a shard's games with this network and these weights, and minimises their loss.
    void play_and_learn(Shard& shard, const Network& actor, const Parameters& weights) const;
    /// Plays the model after `steps` steps against each opponent, and puts the scores and Elo in the report.
    void rate_model(StepContext& context, const Trainer& trainer, std::uint64_t steps, StepReport& report) const;
    /// Makes the trainer's model the one that later ones are compared with.
    void take_snapshot();

    A2cSettings settings_;
    Trainer trainer_;
    /// The model's weights and statistics at evaluation 1, 2, 4, 8 and so on, whichever was last.
    Parameters snapshot_;
    Parameters snapshot_statistics_;
    ResignationGate gate_;
    /// Scratch memory for each thread.
    std::vector<std::unique_ptr<Rollout>> rollouts_;
};

}  // namespace chessrl
