#pragma once

#include <chessrl/learn/a2c/rollout.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/trainable.hpp>
#include <chessrl/match/statistics.hpp>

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
    [[nodiscard]] const Network& network() const { return *network_; }

private:
    StepReport step(StepContext& context) final;
    [[nodiscard]] Model current_model() const final { return network_->model(state_.average); }
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] float temperature() const;
    [[nodiscard]] float rate() const;
    /// The number of the evaluation that follows this many steps, from 1; 0 if none does.
    [[nodiscard]] std::uint64_t evaluation_number(std::uint64_t steps) const;
    const Buffer& games_chunk(std::size_t chunk, Rollout& rollout, ByteWriter& result) const;
    /// Plays the weights after `steps` steps against each opponent, and puts the scores and Elo in the report.
    void rate_weights(StepContext& context, const Parameters& weights, std::uint64_t steps, StepReport& report) const;
    /// Applies `gradients_`, which is the sum over this many turns.
    void update(Trainable& state, std::uint64_t turns);

    A2cSettings settings_;
    std::unique_ptr<Network> network_;
    Trainable state_;
    /// The model at evaluation 1, 2, 4, 8 and so on, whichever was last.
    Parameters snapshot_;
    ResignationGate gate_;

    // Scratch memory.
    std::vector<std::unique_ptr<Rollout>> rollouts_;
    Buffer gradients_;
};

}  // namespace chessrl
