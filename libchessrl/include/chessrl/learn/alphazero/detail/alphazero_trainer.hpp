#pragma once

#include <chessrl/learn/alphazero/detail/alphazero_settings.hpp>
#include <chessrl/learn/alphazero/detail/game_replay.hpp>
#include <chessrl/learn/self_play_step.hpp>

namespace chessrl {

/// All of the `alphazero` learner that does not depend on the game.
///
/// A step first trains on the replay buffer, with each batch cut into chunks. Then its other chunks each take some of
/// the games that are under way a few moves further, with the new weights. Games that end go into the buffer.
class AlphaZeroTrainer : public SelfPlayLearner {
protected:
    /// Takes a game that has ended, and a function that writes its record.
    using OnFinished = std::function<void(const SearchedGame&, const std::function<std::string()>& record)>;

    AlphaZeroTrainer(const GameEncodings& game, std::string_view record_extension, const AlphaZeroSettings& settings,
                     const Model* init, Backend& backend);

    [[nodiscard]] SelfPlayOptions self_play_options() const;

    // Any thread may call these four.

    virtual SelfPlayTotals play(const std::shared_ptr<const Network>& network, std::span<SearchedGame> games,
                                std::uint64_t moves, const OnFinished& on_finished,
                                const std::atomic<bool>* stop) const = 0;
    [[nodiscard]] virtual Bytes positions_of(const SearchedGame& game) const = 0;
    /// Appends each of those positions as a packed board.
    virtual void pack(const Bytes& positions, Bytes& boards) const = 0;
    /// Adds one of those positions, with its legal moves if it has a policy. It is moved by this symmetry
    /// where that is exact.
    virtual void add_sample(const GameReplay::Sample& sample, std::size_t symmetry, const Encoding& encoding,
                            InputBatch& batch) const = 0;

private:
    class Step;

    StepReport step(StepContext& context) final;
    [[nodiscard]] Model trained_model() const final { return model_of(trainer_); }
    void save_training(TensorFile& state) const final;
    void load_training(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] Schedule schedule() const;
    [[nodiscard]] Model model_of(const Trainer& trainer) const;
    void play_chunk(std::size_t chunk, const std::shared_ptr<const Network>& network, const std::atomic<bool>* stop,
                    ByteWriter& result) const;

    AlphaZeroSettings settings_;
    GameEncodings game_;
    Trainer trainer_;
    std::vector<SearchedGame> games_;
    GameReplay replay_;
};

}  // namespace chessrl
