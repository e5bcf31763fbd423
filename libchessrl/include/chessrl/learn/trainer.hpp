#pragma once

#include <chessrl/learn/jobs/detail/step_context.hpp>
#include <chessrl/learn/trainable.hpp>
#include <chessrl/models/network.hpp>

#include <mutex>

// The one update that every learner makes. A learner supplies its data and its loss, as example 07 shows.

namespace chessrl {

/// One piece of a batch, as its loss sees it. A loss prepares its samples first, and then runs `forward` and
/// `minimise`, perhaps several times. Between those two it has the GPU to itself, and other shards wait.
class Shard {
public:
    /// The shard's number, and its samples [first, last) of the batch.
    const std::size_t index;
    const std::size_t first;
    const std::size_t last;
    /// No two running shards share one, so it may select scratch memory.
    const int worker;
    /// The gradient is divided by the sum of this over all shards. A loss that makes its own samples sets it.
    std::size_t samples = last - first;
    /// Scratch memory, which is empty at the start.
    InputBatch& inputs;
    std::vector<float>& targets;
    /// For whatever else the learner needs from this shard, such as counts or a game's record.
    ByteWriter result;

    /// Runs the network on the weights that are being trained.
    Heads forward(const InputBatch& batch, HeadRequest request = {});
    /// Adds the gradient of a loss that is a sum over samples. `reported` come back in the `ShardResult`, and by
    /// default are the loss itself.
    void minimise(const Var& sum, std::initializer_list<Extent> reported = {});
    /// The same for a loss that is the mean over all the shard's samples.
    void minimise_mean(const Var& mean);

    /// For a loss that calls the network itself: the graph, and `HeadRequest::moments`.
    GradGraph& graph();
    [[nodiscard]] const Network& network() const { return *pass_.network; }
    [[nodiscard]] Buffer* moments() const { return has_moments_ ? nullptr : pass_.moments; }

private:
    friend class Trainer;

    struct Pass {
        StepContext* context;
        const Network* network;
        const Parameters* weights;
        GradGraph* graph;
        /// These two may be null.
        Buffer* gradients;
        Buffer* moments;
        std::size_t batch_size;
    };
    struct Scratch {
        InputBatch inputs;
        std::vector<float> targets;
        Bytes result;
    };

    Shard(std::size_t index, std::size_t shards, int worker, const Pass& pass, Scratch& scratch);

    Pass pass_;
    std::unique_lock<Backend> turn_;
    bool has_moments_ = false;
};

/// Samples, and how to learn from them.
struct Batch {
    std::size_t size = 0;
    /// The pieces of parallel work. Their number is fixed, so any number of threads or ranks gives the same bits.
    std::size_t shards = 1;
    /// Called once for each shard, on any thread or rank. It must not change the learner.
    std::function<void(Shard&)> loss{};
};

/// What one shard has given back. It is valid until the `StepContext` runs its next chunks.
struct ShardResult {
    /// What the loss wrote to `Shard::result`, and the floats that it reported.
    ByteReader written;
    ByteReader reported;
};

struct BatchResult {
    std::vector<ShardResult> shards;
    /// The sum of `Shard::samples`, and at least 1.
    std::size_t samples = 1;

    /// The mean loss, if the shards reported only that.
    [[nodiscard]] double loss() const;
};

/// The learning rate is lr (1 + progress / scale)^-decay.
struct Schedule {
    double lr = 0.001;
    double decay = 0;
    double scale = 1;
    /// In any unit, such as positions or games.
    double progress = 0;
    /// The updates over which the rate first rises from zero.
    double warmup = 0;
    /// For weights that were trained before: the averages go on as if they had followed this many updates already.
    std::uint64_t earlier_updates = 0;
    /// If above 0, the trainer's `decaying_tensor` decays by this much more than the other weights.
    double further_decay = 0;
};

struct TrainerOptions {
    /// Decoupled, as in AdamW.
    double weight_decay = 0;
    /// The model averages the weights over about the last 1 / `averaging` of the updates. Below 1, it has the last.
    double averaging = 0;
    std::uint64_t updates_per_averaging = 1;
    /// If above 0: the largest norm of a gradient, and the largest size of a weight.
    double max_gradient_norm = 0;
    double max_weight = 0;
    /// The tensor that a schedule's `further_decay` applies to.
    std::string decaying_tensor{};
};

/// A network under training, with its optimizer, the average of its weights and the statistics of its batch
/// normalisations. A step that can still be interrupted after an update makes it on a copy. Copies share their scratch
/// memory, so only one of them may run at a time.
class Trainer {
public:
    Trainer(GameEncodings game, std::shared_ptr<const Network> network, TrainerOptions options = {});

    /// One step of Adam. Its result has the losses before that. If it is interrupted, nothing has changed.
    BatchResult update(StepContext& context, const Batch& batch, const Schedule& schedule);
    /// The rate of the next update.
    [[nodiscard]] float rate(const Schedule& schedule) const;

    /// Runs a batch's loss on the model as it plays, and learns nothing.
    BatchResult measure(StepContext& context, const Batch& batch) const;
    /// The same on the weights that are being trained, as an update would run it.
    BatchResult rehearse(StepContext& context, const Batch& batch) const;
    /// Sets the statistics to the moments that the model's weights give on this batch. Those that follow the updates
    /// only approach the moments of averaged weights.
    void calibrate(StepContext& context, const Batch& batch);

    /// Throws if training has diverged by this step, so that the model could not be saved or played.
    void check(std::uint64_t step) const;

    [[nodiscard]] Model model() const { return network_->model(model_weights(), state_.statistics); }
    [[nodiscard]] const Parameters& model_weights() const { return is_averaged() ? state_.average : state_.weights; }
    /// The network with these weights and the statistics folded in, or null if it has no batch normalisation.
    [[nodiscard]] std::shared_ptr<const Network> folded(const Parameters& weights) const;
    [[nodiscard]] const Network& network() const { return *network_; }
    [[nodiscard]] const std::shared_ptr<const Network>& shared_network() const { return network_; }
    [[nodiscard]] const Trainable& state() const { return state_; }
    Trainable& state() { return state_; }

    /// Goes on with a network that `Network::doubled` has made, or that has more tensors.
    void widen(std::shared_ptr<const Network> wider);
    /// Runs the ops on another backend that shares the network's memory, such as one with threads of its own.
    void compute_on(Backend& backend);

    void save(TensorFile& state) const { state_.save(state); }
    /// The network is the checkpoint's too, since it may have grown or have come from an init model.
    void load(const Model& checkpoint);

private:
    struct Scratch;

    [[nodiscard]] bool is_averaged() const { return options_.averaging >= 1; }
    [[nodiscard]] Trainable fresh_state() const;
    /// The chunk that runs one shard.
    [[nodiscard]] StepContext::Chunk shard_chunk(StepContext& context, const Batch& batch, const Network& network,
                                                 const Parameters& weights, bool trains, bool wants_moments) const;
    /// Reads the chunks' results, and moves `statistics` by `share` towards the mean of their moments.
    static BatchResult collect(std::span<const Bytes> results, Parameters* statistics = nullptr, float share = 0);
    [[nodiscard]] float average_share(const Schedule& schedule) const;
    [[nodiscard]] float statistics_share(const Schedule& schedule) const;
    void apply_gradients(StepContext& context, std::span<Buffer> gradients, std::size_t samples,
                         const Schedule& schedule);

    GameEncodings game_;
    std::shared_ptr<const Network> network_;
    TrainerOptions options_;
    Trainable state_;
    std::shared_ptr<Scratch> scratch_;
};

/// How a network's chance to win is compared with its target.
enum class ValueLoss : std::uint8_t { cross_entropy, squared };

/// Moves the network's chances to win on `inputs` towards `chances`, in which a draw is a half. The network's chance
/// is the sigmoid of `logit_factor` times its logit.
void minimise_value_loss(Shard& shard, const InputBatch& inputs, std::span<const float> chances,
                         ValueLoss loss = ValueLoss::cross_entropy, float logit_factor = 1);

}  // namespace chessrl
