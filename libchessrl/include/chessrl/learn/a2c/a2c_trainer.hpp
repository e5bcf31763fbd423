#pragma once

#include <chessrl/learn/a2c/rollout.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/trainable.hpp>
#include <chessrl/match/statistics.hpp>

namespace chessrl {

/// All of the `a2c` learner that does not depend on the game. A chunk plays some games to their end and gives their
/// gradient. The step adds the gradients in order, and makes one update.
class A2cTrainer : public Learner {
protected:
    enum class Opponent : std::uint8_t { random, greedy, snapshot };

    A2cTrainer(const BoardState& encoding, std::string_view record_extension, const A2cSettings& settings,
               const Model* init, Backend& backend = cpu_backend());

    /// Plays the games that `rollout` was started for, and writes the first one's record if given a place for it.
    virtual void play_games(Rollout& rollout, Random random, std::string* record) const = 0;
    /// Plays an evaluation match on this thread.
    virtual MatchResult evaluate(const Model& model, Opponent opponent, const Model& snapshot,
                                 std::string* record) const = 0;

    [[nodiscard]] const A2cSettings& settings() const { return settings_; }

private:
    StepReport step(StepContext& context) final;
    [[nodiscard]] Model current_model() const final { return network_.model(state_.average); }
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] float temperature() const;
    [[nodiscard]] float rate() const;
    /// The number of this step's evaluation, from 1; 0 if it has none.
    [[nodiscard]] std::uint64_t evaluation_number() const;
    const Buffer& games_chunk(std::size_t chunk, Rollout& rollout, ByteWriter& result) const;
    void evaluation_chunk(Opponent opponent, ByteWriter& result) const;
    Rollout::Totals update(std::span<const Bytes> results, StepReport& report);

    A2cSettings settings_;
    ActorCritic network_;
    Trainable state_;
    /// The model at evaluation 1, 2, 4, 8 and so on, whichever was last.
    Parameters snapshot_;
    ResignationGate gate_;

    // Scratch memory.
    std::vector<std::unique_ptr<Rollout>> rollouts_;
    Buffer gradients_;
};

}  // namespace chessrl
