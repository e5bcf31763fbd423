#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/data/input.hpp>
#include <chessrl/learn/jobs/detail/step_context.hpp>
#include <chessrl/models/detail/tensor_file.hpp>

#include <bit>
#include <filesystem>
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

/// One value for each of a job's metrics, which is empty where it was not measured.
using MetricValues = std::vector<std::optional<double>>;

/// A metric that is `amount` for each of `count`, and empty if there were none.
inline std::optional<double> per(auto amount, std::uint64_t count) {
    return count > 0 ? std::optional(static_cast<double>(amount) / static_cast<double>(count)) : std::nullopt;
}

/// What one step did.
struct StepReport {
    std::uint64_t games = 0;
    std::uint64_t positions = 0;
    MetricValues metrics{};
    /// Sample games. `is_sampled` keeps their number bounded.
    std::string records{};
    /// The positions that its searches visited, or their simulations.
    std::uint64_t nodes = 0;
    /// The driver fills this in: the processor time of all threads and ranks since the step before.
    double cpu_seconds = 0;
};

/// Whether the nth event, from 1, should give a sample game: eight in each doubling, so fewer than 500 in any run.
constexpr bool is_sampled(std::uint64_t n) { return n >> std::countr_zero(n) < 16; }

/// What a job is.
struct JobInfo {
    std::string name;
    std::string game;
    /// "pgn" or "pdn".
    std::string record_extension;
    /// JSON, from `to_json(settings.describe())`.
    std::string settings;
    /// The progress line shows the first.
    std::vector<Metric> metrics;
    /// The hash of the data that it reads, if any.
    std::string data_sha256{};
    /// Whether its steps have no chunks, so that ranks cannot share them.
    bool sequential = false;
    /// Goes up with each change to the code that makes the same settings give another result in this game.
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

/// Long work that is done in steps, and can be stopped between them and resumed to the same result. `run_job` supplies
/// the budget, threads, ranks and checkpoints. A `Learner` is a job that makes a model.
class Job {
public:
    virtual ~Job() = default;

    [[nodiscard]] const JobInfo& info() const { return info_; }
    [[nodiscard]] const Progress& progress() const { return progress_; }

    /// The step after which it has no more to do, whatever the budget, if there is one.
    [[nodiscard]] virtual std::optional<std::uint64_t> last_step() const { return std::nullopt; }
    [[nodiscard]] bool finished() const { return progress_.steps >= last_step().value_or(UINT64_MAX); }
    /// Sets its `Setting::budget` settings to 0, so that only the driver's budget ends it.
    void remove_own_budget();

    /// Does one step and counts it. Throws if a metric is no longer finite.
    StepReport advance(StepContext& context);

    /// Measures the result so far as the job's periodic evaluation would, and changes nothing that a later step or a
    /// saved file depends on. The driver calls it after the last step. It gives no values at all if there is nothing
    /// to add to the last step's report.
    virtual MetricValues evaluate(StepContext& /*context*/) { return {}; }

    /// Changes a live setting from the next step on, or from a later one. Call it between steps, as in `on_step`. The
    /// recipe and the config list the changes, so that the run can be repeated.
    void change(std::string_view name, std::string_view value) {
        change({progress_.steps, std::string(name), std::string(value)});
    }
    void change(SettingChange change);

    /// JSON of all that it takes to repeat the steps so far.
    [[nodiscard]] std::string recipe() const;
    /// Its name, game, settings and their changes as one JSON object, which `--config` reads.
    [[nodiscard]] std::string config() const;

    /// All that later steps depend on.
    [[nodiscard]] TensorFile state() const;
    /// Goes on from such a state. Throws if it comes from another job, game, settings or data. A setting that is
    /// newer than the state takes the value that the run was made with, unless the user named it, and `on_note` hears
    /// if that changes it.
    void resume_from(TensorFile state, const Notes& on_note = {});
    void set_named(SettingNames named) { named_ = std::move(named); }

    /// The files that it reads, which no run will write to.
    [[nodiscard]] const std::vector<std::filesystem::path>& inputs() const { return inputs_; }
    void add_input(const std::filesystem::path& file) { inputs_.push_back(file); }

protected:
    /// `init_sha256` is the hash of the model that the job starts from, if any.
    explicit Job(JobInfo info, std::string init_sha256 = "")
        : info_(std::move(info)), init_sha256_(std::move(init_sha256)) {}

    /// `progress()` counts the steps before this one.
    virtual StepReport step(StepContext& context) = 0;
    /// Its own part of the state, and the way back from a whole one.
    [[nodiscard]] virtual TensorFile write_state() const = 0;
    virtual void read_state(const TensorFile& state) = 0;

    /// The settings that its steps read. It is needed if any of them is live or a budget.
    virtual SettingList current_settings() { return {}; }
    /// Whether the run started from a model. A step may ask this, also after a resume.
    [[nodiscard]] bool has_init() const { return !init_sha256_.empty(); }
    /// Whether this step is the first with a new value for the setting.
    [[nodiscard]] bool just_changed(std::string_view name) const;

private:
    StepReport step_with_changes(StepContext& context);
    /// Returns this job's settings as they must be to go on from a run with the stored ones.
    std::string settings_for_resuming(std::string_view stored_json, const SettingNames& newer, const Notes& on_note);
    void restore_changes(const TensorFile& state, std::uint64_t steps);

    JobInfo info_;
    SettingNames named_;
    Progress progress_;
    std::string init_sha256_;
    /// In the order of their steps.
    std::vector<SettingChange> changes_;
    /// Other revisions than this one that did some of the steps.
    std::vector<int> earlier_revisions_;
    std::vector<std::filesystem::path> inputs_;
};

/// What a recipe says beside its settings. The hashes are empty where there was no init model, or no data.
struct Recipe {
    std::string learner;
    std::uint64_t steps;
    std::string init_sha256;
    std::string data_sha256;
    int revision;
    std::vector<int> earlier_revisions;

    static Recipe parse(std::string_view json);
};

/// What `Job::config` gave for the run that made a model file or a state.
std::string config_of(TensorFile file);

}  // namespace chessrl
