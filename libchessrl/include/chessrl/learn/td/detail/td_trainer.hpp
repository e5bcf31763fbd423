#pragma once

#include <chessrl/learn/self_play_step.hpp>
#include <chessrl/learn/td/detail/pupil.hpp>
#include <chessrl/learn/td/detail/replay.hpp>
#include <chessrl/learn/td/detail/self_play.hpp>

namespace chessrl {

/// All of the `td` learner that does not depend on the game.
///
/// A step trains on the replay buffer and plays games. All threads share each update, and then play with its result.
/// With one shard, the updates are chunk 0 and run beside the games, which have the weights from before them.
/// With a `Pupil`, the step ends by teaching it, and the model is the pupil's.
class TdTrainer : public SelfPlayLearner {
protected:
    /// Plays a game from a random stream, and writes its record if given a place for it.
    using GamePlayer = std::function<SelfPlayGame(Random random, bool with_leaves, std::string* record)>;

    TdTrainer(const GameEncodings& game, std::string_view record_extension, TdSettings settings, const Model* init,
              Backend& backend = cpu_backend());

    /// Returns a function that makes a `GamePlayer` for one chunk, on any thread.
    [[nodiscard]] virtual std::function<GamePlayer()> self_players(const Model& model, std::uint64_t soft_nodes,
                                                                   const std::atomic<bool>* stop) const = 0;
    /// Returns the games by which this model teaches, for the workers of this context.
    [[nodiscard]] virtual LessonGame lesson_game(const Model& model, const StepContext& context) const = 0;

    [[nodiscard]] const TdSettings& settings() const { return settings_; }

private:
    class Step;

    StepReport step(StepContext& context) final;
    [[nodiscard]] Model trained_model() const final { return (pupil_ ? pupil_->trainer() : trainer_).model(); }
    void save_training(TensorFile& state) const final;
    void load_training(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] float rate() const;
    [[nodiscard]] float scheduled(double start, double exponent) const;
    [[nodiscard]] std::size_t batch_size() const;
    [[nodiscard]] std::size_t shards(std::size_t samples) const;
    [[nodiscard]] double square_decay() const;
    [[nodiscard]] std::size_t games_of_step() const;
    void widen_if_due();
    void add_parts_if_due();

    TdSettings settings_;
    GameEncodings game_;
    Trainer trainer_;
    std::optional<Pupil> pupil_;
    Replay replay_;
    /// Samples drawn so far. Each step draws what the positions since have earned.
    std::uint64_t drawn_ = 0;
};

}  // namespace chessrl
