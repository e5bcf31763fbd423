#pragma once

#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/td/replay.hpp>
#include <chessrl/learn/td/self_play.hpp>
#include <chessrl/learn/trainable.hpp>
#include <chessrl/models/nnue.hpp>

namespace chessrl {

/// All of the `td` learner that does not depend on the game.
///
/// A step's chunk 0 trains on the replay buffer while the other chunks play games, all from the state that the step
/// started with. So the update overlaps the games, and no thread waits for it.
class TdTrainer : public Learner {
protected:
    /// Plays a game from a random stream, and writes its record if given a place for it.
    using GamePlayer = std::function<SelfPlayGame(Random random, std::string* record)>;

    TdTrainer(const PieceSquares& encoding, std::string_view record_extension, TdSettings settings, const Model* init,
              Backend& backend = cpu_backend());

    /// Returns a function that makes a `GamePlayer` for one chunk, on any thread.
    [[nodiscard]] virtual std::function<GamePlayer()> self_players(const Model& model, std::uint64_t soft_nodes,
                                                                   const std::atomic<bool>* stop) const = 0;

    [[nodiscard]] const TdSettings& settings() const { return settings_; }

private:
    StepReport step(StepContext& context) final;
    [[nodiscard]] Model current_model() const final { return network_->model(state_.average); }
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] float scheduled(double start, double exponent) const;
    [[nodiscard]] std::size_t batch_size() const;
    [[nodiscard]] Trainable fresh_state() const;
    [[nodiscard]] const Nnue* nnue() const { return dynamic_cast<const Nnue*>(network_.get()); }
    void widen_if_due();
    void update_chunk(std::size_t updates, const std::atomic<bool>* stop, ByteWriter& result) const;
    void games_chunk(std::size_t chunk, const GamePlayer& play, ByteWriter& result) const;

    TdSettings settings_;
    PieceSquares encoding_;
    std::unique_ptr<ValueNetwork> network_;
    Trainable state_;
    Replay replay_;
    /// Samples drawn so far. Each step draws what the positions since have earned.
    std::uint64_t drawn_ = 0;
};

}  // namespace chessrl
