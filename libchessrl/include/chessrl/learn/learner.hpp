#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/learn/step_context.hpp>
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
    /// Whether its steps have no chunks, so that ranks cannot share them.
    bool sequential = false;
    /// Goes up with each change to the learner that makes the same settings give another model of this game.
    int revision = 1;
};

/// A new value for a live setting.
struct SettingChange {
    /// It holds once this many steps are done.
    std::uint64_t step;
    std::string name;
    std::string value;

    /// Reads "STEP:NAME=VALUE", which `text` writes.
    static SettingChange parse(std::string_view text);
    [[nodiscard]] std::string text() const;
    bool operator==(const SettingChange&) const = default;
};

/// From a JSON list of such texts.
std::vector<SettingChange> parse_changes(std::string_view json);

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

    /// Measures the current weights as the learner's periodic evaluation would, and changes nothing that a later step
    /// or a saved file depends on. `train` calls it after the last step. It gives one value for each metric, empty for
    /// those that it does not measure, or no values at all if there is nothing to add to the last step's report.
    virtual std::vector<std::optional<double>> evaluate(StepContext& /*context*/) { return {}; }

    /// Changes a live setting from the next step on, or from a later one. Call it between steps, as in `on_step`. The
    /// recipe and the config list the changes, so that the run can be repeated.
    void change(std::string_view name, std::string_view value) {
        change({progress_.steps, std::string(name), std::string(value)});
    }
    void change(SettingChange change);

    /// The best player so far, with the recipe that made it.
    [[nodiscard]] Model model() const;
    /// The model, and all else that later steps depend on.
    [[nodiscard]] Model checkpoint() const;
    /// Throws if the checkpoint comes from another learner, game, settings or data.
    void restore(const Model& checkpoint);

    /// The learner, game, settings and their changes as one JSON object, which `--config` reads.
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
    /// The settings that its steps read, if any of them is live.
    virtual SettingList current_settings() { return {}; }
    /// Whether this step is the first with a new value for the setting.
    [[nodiscard]] bool just_changed(std::string_view name) const;

private:
    StepReport step_with_changes(StepContext& context);
    void restore_changes(const Model& checkpoint, std::uint64_t steps);

    LearnerInfo info_;
    Progress progress_;
    std::string init_sha256_;
    /// In the order of their steps.
    std::vector<SettingChange> changes_;
};

/// A metric that is `amount` for each of `count`, and empty if there were none.
inline std::optional<double> per(auto amount, std::uint64_t count) {
    return count > 0 ? std::optional(static_cast<double>(amount) / static_cast<double>(count)) : std::nullopt;
}

/// The SHA-256 of a model's file.
std::string sha256(const Model& model);

/// What a model's recipe says beside its config. The hashes are empty where there was no init model, or no data.
struct Recipe {
    std::uint64_t steps;
    std::string init_sha256;
    std::string data_sha256;
};
Recipe recipe_of(const Model& model);
/// What `Learner::config` gave for the run that made a model or checkpoint.
std::string config_of(const Model& model);

}  // namespace chessrl
