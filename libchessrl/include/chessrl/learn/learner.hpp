#pragma once

#include <chessrl/core/bytes.hpp>
#include <chessrl/core/executor.hpp>
#include <chessrl/models/model.hpp>

#include <atomic>
#include <bit>
#include <functional>
#include <optional>

namespace chessrl {

/// Totals since the start of a run.
struct Progress {
    std::uint64_t steps = 0;
    std::uint64_t games = 0;
    std::uint64_t positions = 0;
};

/// A column of `metrics.csv` and a chart of `curves.svg`.
struct Metric {
    std::string name;
    std::string title;
};

/// What one step did.
struct StepReport {
    std::uint64_t games = 0;
    std::uint64_t positions = 0;
    /// One for each of the learner's metrics; empty where this step has none.
    std::vector<std::optional<double>> metrics{};
    /// Sample games. `is_sampled` keeps their number bounded.
    std::string records{};
};

/// Whether the nth event, from 1, should give a sample game: eight in each doubling, so fewer than 500 in any run.
constexpr bool is_sampled(std::uint64_t n) { return n >> std::countr_zero(n) < 16; }

/// Thrown out of a step when the run is asked to stop.
struct Interrupted {};

/// What the run driver lends to a learner: a way to run work in parallel.
class StepContext {
public:
    /// `worker` is below `workers()`, and no two running chunks share one, so it may select scratch memory.
    using Chunk = std::function<void(std::size_t index, int worker, ByteWriter& result)>;

    explicit StepContext(Executor& executor, const std::atomic<bool>* stop = nullptr)
        : executor_(&executor), stop_(stop) {}

    /// Runs chunks 0 to count - 1 and gives their results in that order, valid until the next call. Lower chunks start
    /// first. A chunk must not change the learner, and its result must depend on its index and not on its thread.
    /// May throw `Interrupted`, so a learner changes its state only after its last call.
    std::span<const Bytes> run_chunks(std::size_t count, const Chunk& chunk);

    [[nodiscard]] int workers() const { return executor_->workers(); }

private:
    Executor* executor_;
    const std::atomic<bool>* stop_;
    std::vector<Bytes> results_;
};

/// What does not change during a run.
struct LearnerInfo {
    std::string name;
    std::string game;
    /// "pgn" or "pdn".
    std::string record_extension;
    /// JSON, from `to_json(settings.describe())`.
    std::string settings;
    /// The progress line shows the first.
    std::vector<Metric> metrics;
    /// The hash of the data that it learns from, if any.
    std::string data_sha256{};
};

/// A way to learn. Derive from this, and `train` supplies budgets, threads, checkpoints, resume and reports.
class Learner {
public:
    virtual ~Learner() = default;

    [[nodiscard]] const LearnerInfo& info() const { return info_; }
    [[nodiscard]] const Progress& progress() const { return progress_; }

    /// The step after which it has no more to do, whatever the budget, if there is one.
    [[nodiscard]] virtual std::optional<std::uint64_t> last_step() const { return std::nullopt; }
    [[nodiscard]] bool finished() const { return progress_.steps >= last_step().value_or(UINT64_MAX); }

    /// Does one step and counts it. Throws if a metric is no longer finite.
    StepReport advance(StepContext& context);

    /// The best player so far, with the recipe that made it.
    [[nodiscard]] Model model() const;
    /// The model, and all else that later steps depend on.
    [[nodiscard]] Model checkpoint() const;
    /// Throws if the checkpoint comes from another learner, game, settings or data.
    void restore(const Model& checkpoint);

    /// The learner, game and settings as one JSON object, which `--config` reads.
    [[nodiscard]] std::string config() const;

protected:
    /// `init` is the model that the run starts from, if any.
    explicit Learner(LearnerInfo info, const Model* init = nullptr);

    /// `progress()` counts the steps before this one.
    virtual StepReport step(StepContext& context) = 0;
    [[nodiscard]] virtual Model current_model() const = 0;
    /// Adds tensors and metadata whose names start with `state.`.
    virtual void save(TensorFile& state) const = 0;
    virtual void load(const Model& checkpoint) = 0;

private:
    LearnerInfo info_;
    Progress progress_;
    std::string init_sha256_;
};

/// A metric that is `amount` for each of `count`, and empty if there were none.
inline std::optional<double> per(auto amount, std::uint64_t count) {
    return count > 0 ? std::optional(static_cast<double>(amount) / static_cast<double>(count)) : std::nullopt;
}

/// The SHA-256 of a model's file.
std::string sha256(const Model& model);

/// What `Learner::config` gave for the run that made a model or checkpoint.
std::string config_of(const Model& model);

}  // namespace chessrl
