#pragma once

#include <chessrl/data/training_positions.hpp>
#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/nnue/detail/best_weights.hpp>
#include <chessrl/learn/nnue/detail/nnue_settings.hpp>
#include <chessrl/learn/nnue/detail/teacher_positions.hpp>
#include <chessrl/learn/trainer.hpp>

namespace chessrl {

/// Trains a network on files of scored positions, or on what a teacher scores. A step is one batch. See
/// docs/nnue.md.
class NnueLearner : public Learner {
public:
    /// Reads the files once. Starts from random weights, or from those of `init`.
    explicit NnueLearner(TrainingData& data, const NnueSettings& settings = {}, const Model* init = nullptr,
                         Backend& backend = cpu_backend())
        : NnueLearner(GameEncodings::of<Chess>(), data, settings, init, backend) {}
    /// For another game than chess.
    NnueLearner(const GameEncodings& game, TrainingData& data, const NnueSettings& settings, const Model* init,
                Backend& backend);

    [[nodiscard]] std::optional<std::uint64_t> last_step() const override;
    std::vector<std::optional<double>> evaluate(StepContext& context) override;
    [[nodiscard]] std::string advice() const override;
    /// Only for a run on files.
    [[nodiscard]] TrainingPositions& positions() { return *positions_; }

private:
    /// What the learner needs before it can say what it is. The network comes first, so that a mistake in the settings
    /// shows before the files are read.
    struct Parts {
        Parts(const GameEncodings& game, TrainingData& data, const NnueSettings& given, const Model* init,
              Backend& backend);

        NnueSettings settings;
        std::unique_ptr<Network> network;
        /// One of these two is null.
        std::unique_ptr<TrainingPositions> positions;
        std::unique_ptr<TeacherPositions> teacher;
        std::string data_sha256;
    };

    NnueLearner(const GameEncodings& game, Parts parts, const Model* init);

    StepReport step(StepContext& context) override;
    [[nodiscard]] Model current_model() const override;
    void save(TensorFile& state) const override;
    void load(const Model& checkpoint) override;
    SettingList current_settings() override;

    /// The training positions of an epoch, which with a teacher are as good as endless.
    [[nodiscard]] std::uint64_t epoch_size() const { return positions_ ? positions_->size() : std::uint64_t{1} << 60; }
    [[nodiscard]] std::span<const std::byte> validation() const {
        return positions_ ? positions_->validation_records() : std::span<const std::byte>();
    }
    /// Whether the model has earlier weights than the last.
    [[nodiscard]] bool keeps_earlier() const { return settings_.keep == "best" && best_.beats_latest(); }
    /// The positions below which the network is large for its data, and learns the games' results by heart.
    [[nodiscard]] double ample_positions() const;
    /// These are for the step that follows this many.
    [[nodiscard]] Schedule schedule(std::uint64_t steps) const;
    [[nodiscard]] float wdl(std::uint64_t steps) const;
    /// `records` must outlive the batch.
    [[nodiscard]] Batch batch_of(std::span<const std::byte> records, std::size_t shards, float wdl,
                                 std::size_t first_symmetry = 0) const;
    /// Returns the loss.
    double update(StepContext& context, Trainer& trainer);
    /// Whether a validation follows this many steps.
    [[nodiscard]] bool validation_follows(std::uint64_t steps) const;
    double validate(StepContext& context, const Trainer& trainer, float wdl);
    /// A copy of the trainer whose model is the best one so far.
    [[nodiscard]] Trainer with_best_weights() const;

    NnueSettings settings_;
    NnueRecords layout_;
    std::unique_ptr<TrainingPositions> positions_;
    std::unique_ptr<TeacherPositions> teacher_;
    Trainer trainer_;
    BestWeights best_;
    /// The chance to win that each 16-bit score stands for.
    std::vector<float> chance_of_score_;

    // Scratch memory.
    Bytes records_;
};

/// The same as the catalog makes it, for any game.
template <Game G>
class NnueLearnerOf final : public NnueLearner {
public:
    NnueLearnerOf(TrainingData& data, const NnueSettings& settings, const Model* init = nullptr,
                  Backend& backend = cpu_backend())
        : NnueLearner(GameEncodings::of<G>(), data, settings, init, backend) {}
};

}  // namespace chessrl
