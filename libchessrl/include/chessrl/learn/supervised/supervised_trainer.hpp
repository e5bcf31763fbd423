#pragma once

#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/supervised/supervised_loss.hpp>
#include <chessrl/learn/supervised/supervised_settings.hpp>
#include <chessrl/learn/trainable.hpp>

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
    [[nodiscard]] const Network& network() const { return *network_; }

    /// Adds a position in the network's encoding. It may be called from any thread.
    virtual void add_example(DataSet::Part part, std::uint64_t index, Examples& examples, Bytes& scratch) const = 0;

private:
    struct Worker {
        explicit Worker(const Network& network)
            : graph(network.backend()),
              gradients(network.parameters().zeros()),
              moments(network.statistics().zeros()) {}

        GradGraph graph;
        Buffer gradients;
        Buffer moments;
        Examples examples;
        Bytes scratch;
    };

    /// What an update changes.
    struct State {
        Trainable trainable;
        /// Running averages of the chunks' moments.
        Parameters statistics;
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

    /// What runs on each piece of a range.
    struct Pass {
        const Network& network;
        const Parameters& weights;
        bool measures_moments = false;
        /// If given, it is set from the pieces' gradients.
        Buffer* mean_gradient = nullptr;
    };

    /// The result of each piece that has examples is as `write_tally` makes it, and that of any other is empty.
    std::span<const Bytes> run_over(StepContext& context, const Range& range, const Pass& pass);
    void run_piece(StepContext& context, const Pass& pass, std::size_t index, Worker& worker, ByteWriter& result) const;
    /// Applies `gradients_`, and the moments that each of the chunks' readers holds next.
    void update(State& state, std::span<ByteReader> chunks);
    /// The model of a state's weights, with statistics that fit them.
    Model candidate(StepContext& context, const State& state);
    [[nodiscard]] Model model_of(const Parameters& weights, const Parameters& statistics) const;
    Tally validate(StepContext& context, const Model& model);
    /// Makes the model the best, if it validated better than all before it.
    void keep_if_best(Model model, const Tally& valid);
    [[nodiscard]] bool validation_follows(std::uint64_t steps) const;
    [[nodiscard]] const Parameters& saved_weights(const State& state) const {
        return settings_.averaging > 0 ? state.trainable.average : state.trainable.weights;
    }
    [[nodiscard]] float rate() const;
    [[nodiscard]] std::optional<double> loss_of(const Tally& tally) const;
    /// The metrics up to the last that is about validation.
    [[nodiscard]] std::vector<std::optional<double>> metrics_of(const Tally& trained, const Tally& valid) const;

    SupervisedSettings settings_;
    GameEncodings game_;
    DataSet data_;
    std::unique_ptr<Network> network_;
    State state_;
    /// The weights have never been trained on a game whose split key is below this, in this run or an earlier one.
    std::uint64_t unseen_below_;
    /// False if the init model may have trained on the validation games. Those still pick the best weights, but their
    /// figures could be false.
    bool reports_validation_;
    bool has_init_;
    std::optional<Model> best_;
    float best_loss_ = 0;
    std::vector<std::unique_ptr<Worker>> workers_;
    Buffer gradients_;
};

}  // namespace chessrl
