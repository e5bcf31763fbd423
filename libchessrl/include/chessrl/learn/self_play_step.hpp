#pragma once

#include <chessrl/core/detail/math.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/trainer.hpp>

// A step of `td` or `alphazero`, as parts that you can call or replace. See docs/research.md.
//
// Every value and target here is an expected result for the side that is to move, from -1 for a loss to 1 for a win.

namespace chessrl {

/// The games that have ended in a step, with one entry for each of their searched plies.
struct PlayedGames {
    /// Game g has the plies from `starts[g]` up to `starts[g + 1]`.
    std::vector<std::uint64_t> starts{0};
    /// For each game, for its first searched ply's mover. It is NaN where the game was cut off or adjudicated. In a
    /// game with a margin of victory, it is the value of that margin.
    std::vector<double> results{};
    /// The search's value of each ply.
    std::vector<double> values{};
    /// Whether the learner would learn from it. `td` leaves out positions that are not quiet.
    std::vector<std::uint8_t> kept{};
    /// Each position as `PieceSquares::pack` gives it.
    Bytes boards{};

    /// Only from `td`, and only if asked for: the position at the end of each ply's best line, the plies that lead
    /// there, and whether a network can learn from it.
    Bytes leaves{};
    std::vector<std::uint8_t> leaf_plies{};
    std::vector<std::uint8_t> leaf_kept{};

    /// Only from `alphazero`: ply p has the search's policy for its legal moves from `policy_starts[p]` on. It has none
    /// after a cheap search.
    std::vector<float> policies{};
    std::vector<std::uint64_t> policy_starts{};

    [[nodiscard]] std::size_t plies() const { return values.size(); }
};

/// What the replay buffer is to learn from a step's games. All but `values` may be left empty.
struct Targets {
    /// For each ply.
    std::vector<double> values{};
    /// For each ply, in place of `kept` or `leaf_kept`.
    std::vector<std::uint8_t> kept{};
    /// For each ply: how much its loss counts, in place of 1.
    std::vector<float> weights{};
    /// In place of the games' `policies`.
    std::vector<float> policies{};
    /// Whether the positions to learn are the leaves. The values stay those for the movers at the roots.
    bool at_leaves = false;

    bool operator==(const Targets&) const = default;
};

/// A batch from the replay buffer.
struct Samples {
    /// Samples are numbered from the run's start, in the order in which they were added.
    std::vector<std::uint64_t> numbers{};
    /// If not empty, one for each, in place of the weights that they were added with.
    std::vector<float> weights{};
};

/// One shard of a batch, as a loss sees it.
struct SampleShard {
    Shard& shard;
    /// The network's logits of the chance to win, and the log-probabilities of the moves that have a policy target.
    Heads heads;
    /// For each sample: the target, and its weight.
    std::span<const float> values;
    std::span<const float> weights;
    /// The policy targets, and how many of them each sample has.
    std::span<const float> policies;
    std::span<const std::uint32_t> policy_sizes;
};

/// Returns a sum over the shard's samples, which the update divides by the size of the batch. Any thread may call it.
using SampleLoss = std::function<Var(const SampleShard&)>;

/// What the network under training says of a batch, and that batch's targets, in the layout of a `SampleShard`.
struct SampleOutputs {
    std::vector<float> logits{};
    std::vector<float> log_policies{};
    std::vector<float> values{};
    std::vector<float> weights{};
    std::vector<float> policies{};
    std::vector<std::uint32_t> policy_sizes{};
};

/// A step that is under way. Nothing of it reaches the learner unless all of it ends well.
///
/// It notes whether it is used in any other way than the learner's own. A run whose steps never are has the learner's
/// own bytes.
class SelfPlayStep {
public:
    SelfPlayStep(const SelfPlayStep&) = delete;
    SelfPlayStep& operator=(const SelfPlayStep&) = delete;
    virtual ~SelfPlayStep() = default;

    /// The steps before this one.
    [[nodiscard]] std::uint64_t number() const { return start_.number; }
    /// The updates that the learner would make in it, and the samples of each.
    [[nodiscard]] std::size_t updates() const { return start_.updates; }
    [[nodiscard]] std::size_t batch_size() const { return start_.batch_size; }
    /// The replay buffer holds the samples from the first of these up to the second.
    [[nodiscard]] std::uint64_t oldest_sample() const { return start_.oldest_sample; }
    [[nodiscard]] std::uint64_t next_sample() const { return start_.next_sample; }
    /// A seed for your own randomness. It follows from the run's seed and the step, so the run can be repeated.
    [[nodiscard]] std::uint64_t seed() const;
    [[nodiscard]] const PieceSquares& pieces() const { return trainer_.network().encoding().pieces; }
    /// Anything of yours that later steps need. The checkpoint keeps it.
    std::map<std::string, Bytes>& state() { return memory_.state; }

    /// The learner's own next batch, drawn evenly.
    Samples draw();
    SampleOutputs outputs(const Samples& samples);
    /// One step of the optimizer, on the learner's own loss unless one is given. Returns the mean loss before it.
    double update(const Samples& samples, const SampleLoss& loss = {});
    /// The same, from the gradients of a mean loss with respect to those `outputs`.
    void update(const Samples& samples, std::span<const float> logits, std::span<const float> log_policies,
                double loss);

    /// Plays the step's games with the weights so far. It may be called once.
    const PlayedGames& play(bool with_leaves = false);
    /// The learner's own targets for them.
    [[nodiscard]] Targets targets() const;
    /// Gives the targets that the replay buffer gets when the step ends. Returns the number of samples.
    std::size_t add(Targets targets);

    /// What lasts from step to step, beside the learner's own state.
    struct Memory {
        bool has_own_parts = false;
        std::map<std::string, Bytes> state{};
        /// Those of the newest samples. All before them weigh 1.
        std::vector<float> weights{};
    };

protected:
    struct Start {
        std::uint64_t seed;
        std::uint64_t number;
        std::size_t updates;
        std::size_t batch_size;
        std::uint64_t oldest_sample;
        std::uint64_t next_sample;
    };
    /// A shard's targets, beside its inputs in the `Shard`.
    struct ShardTargets {
        std::vector<float> values{};
        std::vector<float> policies{};
        std::vector<std::uint32_t> policy_sizes{};
    };

    SelfPlayStep(StepContext& context, Trainer trainer, Memory memory, const Start& start)
        : context_(&context), trainer_(std::move(trainer)), start_(start), memory_(std::move(memory)) {}

    // What a learner supplies.

    [[nodiscard]] virtual std::vector<std::uint64_t> draw_numbers() = 0;
    [[nodiscard]] virtual std::size_t shards(std::size_t samples) const = 0;
    [[nodiscard]] virtual Schedule schedule() const = 0;
    /// Any thread may call it.
    virtual ShardTargets encode(Shard& shard, std::span<const std::uint64_t> numbers) const = 0;
    [[nodiscard]] virtual std::size_t policy_size(std::uint64_t /*number*/) const { return 0; }
    /// The learner's own loss of an encoded shard. `weights` is empty if all are 1.
    virtual void minimise(Shard& shard, const ShardTargets& targets, std::span<const float> weights) const = 0;
    /// Takes what those shards gave back, and returns the mean loss.
    virtual double take_losses(const BatchResult& result) { return result.loss(); }
    virtual PlayedGames play_games(bool with_leaves) = 0;
    [[nodiscard]] virtual std::vector<double> own_targets() const = 0;
    /// Throws if the learner cannot store these targets.
    virtual void check(const Targets& /*targets*/) const {}
    /// Changes the learner. It is called last, and the games are played and have targets by then.
    virtual StepReport commit() = 0;

    /// Counts updates that the learner has made by itself, whose losses have this sum.
    void count_updates(std::size_t updates, double losses);
    [[nodiscard]] std::optional<double> mean_loss() const { return per(losses_.value(), updates_made_); }
    [[nodiscard]] const PlayedGames& games() const;
    /// With `kept` filled in.
    [[nodiscard]] const Targets& added() const { return added_; }

    StepContext* context_;
    /// A copy of the learner's.
    Trainer trainer_;

private:
    friend class SelfPlayLearner;

    /// Throws unless the samples are in the buffer.
    [[nodiscard]] Batch batch_of(
        const Samples& samples,
        const std::function<void(Shard&, const ShardTargets&, std::span<const float>)>& use) const;
    static SampleShard forward(Shard& shard, const ShardTargets& targets, std::span<const float> weights);
    StepReport finish(Memory& learners);

    Start start_;
    Memory memory_;
    std::vector<std::uint64_t> last_drawn_;
    std::size_t draws_ = 0;
    std::size_t updates_made_ = 0;
    KahanSum losses_;
    std::optional<PlayedGames> games_;
    Targets added_;
    bool is_added_ = false;
};

/// Each part that is set takes the place of the learner's own.
struct SelfPlayParts {
    std::function<Samples(SelfPlayStep&)> draw{};
    SampleLoss loss{};
    /// Whether the games have their leaves.
    bool with_leaves = false;
    std::function<Targets(SelfPlayStep&, const PlayedGames&)> targets{};
    /// The whole step, in place of `run` and so of the parts above.
    std::function<void(SelfPlayStep&)> step{};

    [[nodiscard]] bool any() const { return draw || loss || targets || step; }
    /// Makes the updates, plays the games, and adds their targets.
    void run(SelfPlayStep& step) const;
};

/// A learner whose steps are made of those parts.
class SelfPlayLearner : public Learner {
public:
    /// A run whose parts have changed its course says so in its model, and can be resumed only with parts.
    void use(SelfPlayParts parts) { parts_ = std::move(parts); }

    /// The key of that in a model's metadata.
    static constexpr const char* own_parts_key = "own_parts";

protected:
    using Learner::Learner;

    [[nodiscard]] const SelfPlayParts& parts() const { return parts_; }
    [[nodiscard]] const SelfPlayStep::Memory& memory() const { return memory_; }
    /// Runs the parts on a new step, and ends it.
    StepReport run_parts(SelfPlayStep& step);
    /// Ends a step that the learner has run by itself.
    StepReport finish(SelfPlayStep& step) { return step.finish(memory_); }

    [[nodiscard]] virtual Model trained_model() const = 0;
    virtual void save_training(TensorFile& state) const = 0;
    virtual void load_training(const Model& checkpoint) = 0;

private:
    [[nodiscard]] Model current_model() const final;
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;

    SelfPlayParts parts_;
    SelfPlayStep::Memory memory_;
};

}  // namespace chessrl
