#pragma once

#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/supervised/detail/supervised_loss.hpp>
#include <chessrl/learn/supervised/detail/supervised_settings.hpp>
#include <chessrl/learn/trainer.hpp>

namespace chessrl {

/// All of the `supervised` learner that does not depend on the game. A step is one batch, whose chunks each give a
/// gradient. Some steps also validate the weights that they have made, and the best of those is the model. A run
/// from an init model counts that model among them, so it never ends with one that validates worse.
class SupervisedTrainer : public Learner {
public:
    [[nodiscard]] std::optional<std::uint64_t> last_step() const final;
    [[nodiscard]] const DataSet& data() const { return data_; }
    std::vector<std::optional<double>> evaluate(StepContext& context) final;

protected:
    SupervisedTrainer(const GameEncodings& game, std::string_view record_extension, const SupervisedSettings& settings,
                      DataSet data, const Model* init, Backend& backend = cpu_backend());

    /// Checks the settings too, so that a mistake shows before the games are read.
    static DataOptions data_options(const SupervisedSettings& settings, const Model* init);
    [[nodiscard]] const Network& network() const { return trainer_.network(); }

    /// Adds a position in the network's encoding. It may be called from any thread.
    virtual void add_example(DataSet::Part part, std::uint64_t index, Examples& examples, Bytes& scratch) const = 0;

private:
    /// Scratch memory for one thread.
    struct Worker {
        Examples examples;
        Bytes scratch;
    };

    /// Places [first, last) in a part's endless sequence of shuffled passes.
    struct Range {
        DataSet::Part part;
        std::uint64_t first;
        std::uint64_t last;
    };

    StepReport step(StepContext& context) final;
    [[nodiscard]] Model current_model() const final;
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    /// The positions of a range, for `workers` threads.
    Batch batch_of(const Range& range, int workers);
    /// A copy whose statistics fit its model's weights.
    Trainer calibrated(StepContext& context, Trainer trainer);
    [[nodiscard]] Model model_of(const Trainer& trainer) const;
    Tally validate(StepContext& context, const Trainer& trainer);
    /// Makes the model the best, if it validated better than all before it.
    void keep_if_best(Model model, const Tally& valid);
    [[nodiscard]] bool validation_follows(std::uint64_t steps) const;
    [[nodiscard]] Schedule schedule() const;
    [[nodiscard]] std::optional<double> loss_of(const Tally& tally) const;
    /// The metrics up to the last that is about validation.
    [[nodiscard]] std::vector<std::optional<double>> metrics_of(const Tally& trained, const Tally& valid) const;

    SupervisedSettings settings_;
    DataSet data_;
    Trainer trainer_;
    /// The weights have never been trained on a game whose split key is below this, in this run or an earlier one.
    std::uint64_t unseen_below_;
    /// False if the init model may have trained on the validation games. Those still pick the best weights, but their
    /// figures could be false.
    bool reports_validation_;
    std::optional<Model> best_;
    float best_loss_ = 0;
    std::vector<Worker> workers_;
};

}  // namespace chessrl
