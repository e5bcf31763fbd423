#include <chessrl/core/profile.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/core/threads.hpp>
#include <chessrl/learn/train.hpp>

#include <algorithm>
#include <cmath>

#include "learn/metrics_log.hpp"
#include "learn/run_folder.hpp"

namespace chessrl {
namespace fs = std::filesystem;
namespace {

constexpr const char* record_bytes_key = "state.record_bytes";

void check(const TrainOptions& options) {
    if (options.minutes && options.steps) fail("give minutes or steps, not both");
    if (options.minutes && (*options.minutes <= 0 || !std::isfinite(*options.minutes))) {
        fail("minutes must be above 0, not {}", *options.minutes);
    }
    if (options.resume && options.force) fail("give resume or force, not both");
    if (options.resume && options.out.empty()) fail("resume needs the run's folder");
}

/// Takes up the folder's run, or makes room for a new one. Returns how much of the file of games to keep.
std::size_t prepare(Learner& learner, const RunFolder& folder, const TrainOptions& options) {
    const std::string where = quote(folder.path().string());
    if (options.resume && folder.has(run_files::checkpoint)) {
        const Model checkpoint = Model::load(folder.path() / run_files::checkpoint);
        return in_context("cannot resume " + where, [&] {
            learner.restore(checkpoint);
            const std::uint64_t done = learner.progress().steps;
            if (options.steps && *options.steps < done)
                fail("it has done {} steps already, and steps count from its start", done);
            return checkpoint.file.count(record_bytes_key);
        });
    }
    if (options.resume && folder.has(run_files::model)) {
        fail("{} has a model but no checkpoint to resume from; start from the model with --init", where);
    }
    if (!options.resume && !options.force && folder.holds_run()) {
        fail("{} already holds a run; use --resume to go on with it, or --force to replace it", where);
    }
    if (options.force) folder.clear();
    return 0;
}

/// One call of `train`.
class Run {
public:
    Run(Learner& learner, const TrainOptions& options)
        : learner_(learner),
          options_(options),
          executor_(options.threads),
          folder_(options.out, learner.info().name),
          records_(folder_.path() / ("games." + learner.info().record_extension), prepare(learner, folder_, options)),
          metrics_(folder_.path() / run_files::metrics, learner.info().metrics, learner.progress().steps),
          start_(learner.progress()),
          last_step_(std::min(options.steps.value_or(UINT64_MAX), learner.last_step().value_or(UINT64_MAX))),
          seconds_(60 * options.minutes.value_or(
                            options.steps || learner.last_step() ? HUGE_VAL : TrainOptions::default_minutes)) {}

    TrainResult run() {
        replace_file(folder_.path() / run_files::config, learner_.config());
        if (!folder_.has(run_files::checkpoint)) save_checkpoint();
        StepContext context(executor_, options_.stop, options_.on_board);
        double next_save = options_.checkpoint_seconds;
        bool interrupted = false;
        while (!budget_spent() && !interrupted) {
            if (const double now = watch_.seconds(); now >= next_save) {
                save();
                next_save =
                    watch_.seconds() + std::max(options_.checkpoint_seconds,
                                                options_.checkpoint_seconds > 0 ? 100 * (watch_.seconds() - now) : 0);
            }
            while (between_steps()) save();
            interrupted = !step(context);
        }
        save();
        return {folder_.path(), folder_.path() / run_files::model, learner_.progress(), watch_.seconds(), interrupted};
    }

private:
    [[nodiscard]] bool budget_spent() const {
        return learner_.progress().steps >= last_step_ || watch_.seconds() >= seconds_;
    }

    [[nodiscard]] double seconds_left() const {
        const std::uint64_t done = learner_.progress().steps;
        const double by_steps =
            watch_.seconds() * static_cast<double>(last_step_ - done) / static_cast<double>(done - start_.steps);
        return std::clamp(seconds_ - watch_.seconds(), 0.0, by_steps);
    }

    bool between_steps() {
        if (!options_.between_steps) return false;
        const Stopwatch waited;
        const bool wants_save = options_.between_steps(learner_, folder_.path());
        watch_.leave_out(waited);
        return wants_save;
    }

    /// False if it was interrupted.
    bool step(StepContext& context) {
        if (options_.stop != nullptr && *options_.stop) return false;

        StepReport report;
        try {
            const ProfileZone zone("step (wall time)");
            report = learner_.advance(context);
        } catch (const Interrupted&) {
            return false;
        }
        metrics_.add(learner_.progress(), watch_.seconds(), report);
        if (!report.records.empty()) records_.append(report.records);
        if (options_.on_step) {
            options_.on_step(
                {learner_, report, watch_.seconds(), learner_.progress().positions - start_.positions, seconds_left()});
        }
        return true;
    }

    /// The logs reach the disk first, so that a checkpoint never counts on rows that are not there.
    void save_checkpoint() {
        metrics_.sync();
        records_.sync();
        Model checkpoint = learner_.checkpoint();
        checkpoint.file.metadata[record_bytes_key] = std::to_string(records_.size());
        checkpoint.save(folder_.path() / run_files::checkpoint);
    }

    void save() {
        const ProfileZone zone("checkpoint");
        save_checkpoint();
        replace_file(folder_.path() / run_files::config, learner_.config());
        learner_.model().save(folder_.path() / run_files::model);
        const Progress& progress = learner_.progress();
        const std::string heading =
            fmt::format("{} on {}: {} steps, {} games, {} positions", learner_.info().name, learner_.info().game,
                        progress.steps, progress.games, progress.positions);
        replace_file(folder_.path() / run_files::curves, metrics_.svg(heading));
    }

    Learner& learner_;
    const TrainOptions& options_;
    ThreadExecutor executor_;
    RunFolder folder_;
    AppendFile records_;
    MetricsLog metrics_;
    Progress start_;
    /// The run ends at the first of these.
    std::uint64_t last_step_;
    double seconds_;
    Stopwatch watch_;
};

}  // namespace

TrainResult train(Learner& learner, const TrainOptions& options) {
    check(options);
    return Run(learner, options).run();
}

std::optional<std::string> stored_config(const fs::path& folder) {
    std::error_code ignored;
    if (fs::exists(folder / run_files::checkpoint, ignored))
        return config_of(Model::load(folder / run_files::checkpoint));
    if (fs::exists(folder / run_files::config, ignored)) return read_file(folder / run_files::config, max_config_bytes);
    return std::nullopt;
}

}  // namespace chessrl
