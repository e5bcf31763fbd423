#include <chessrl/core/profile.hpp>
#include <chessrl/core/threads.hpp>
#include <chessrl/learn/train.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "learn/run_writer.hpp"

namespace chessrl {
namespace fs = std::filesystem;
namespace {

void check(const TrainOptions& options) {
    if (options.minutes && options.steps) fail("give minutes or steps, not both");
    if (options.minutes && (*options.minutes <= 0 || !std::isfinite(*options.minutes))) {
        fail("minutes must be above 0, not {}", *options.minutes);
    }
    if (options.resume && options.force) fail("give resume or force, not both");
    if (options.resume && options.out.empty()) fail("resume needs the run's folder");
}

void check_ranks(const Learner& learner, const TrainOptions& options) {
    Cluster& cluster = *options.cluster;
    cluster.expect_same("settings", learner.config());
    if (learner.info().sequential)
        fail("{} is sequential by nature: each update builds on the last, so run it on one rank", learner.info().name);
    cluster.expect_same("data", learner.info().data_sha256);
    cluster.expect_same("models to start from", sha256(learner.model()));
    cluster.expect_same("budgets", fmt::format("{} {} {}", options.minutes.value_or(0),
                                               options.steps.value_or(UINT64_MAX), options.resume));
    if (options.between_steps) fail("a run on several ranks cannot be steered between its steps");
}

/// One call of `train`.
class Run {
public:
    Run(Learner& learner, const TrainOptions& options)
        : learner_(learner),
          options_(options),
          executor_(threads_in(options.cluster, options.threads)),
          context_(executor_, options.stop, options.on_board, options.cluster),
          folder_(open_folder()),
          start_(learner.progress()),
          last_step_(std::min(options.steps.value_or(UINT64_MAX), learner.last_step().value_or(UINT64_MAX))),
          seconds_(60 * options.minutes.value_or(
                            options.steps || learner.last_step() ? HUGE_VAL : TrainOptions::default_minutes)) {}

    TrainResult run() {
        bool interrupted = false;
        try {
            while (!budget_spent()) {
                if (watch_.seconds() >= next_save_) save();
                while (between_steps()) save();
                step();
            }
        } catch (const Interrupted&) {
            interrupted = true;
        }
        save();
        return {folder_,     folder_ / run_files::model, learner_.progress(), watch_.seconds(),
                interrupted, context_.costs(),           saving_seconds_};
    }

private:
    /// The other ranks need no shared disk: a checkpoint comes to them from rank 0.
    fs::path open_folder() {
        Cluster* cluster = options_.cluster;
        fs::path folder = from_leader(cluster, [&] { return writer_.emplace(learner_, options_).folder().string(); });
        if (cluster != nullptr && options_.resume) {
            std::istringstream checkpoint(
                from_leader(cluster, [&] { return read_file(folder / run_files::checkpoint, SIZE_MAX); }));
            if (!leads(cluster)) learner_.restore(Model::read(checkpoint));
        }
        return folder;
    }

    [[nodiscard]] bool budget_spent() const {
        if (learner_.progress().steps >= last_step_) return true;
        const bool late = watch_.seconds() >= seconds_;
        if (options_.cluster == nullptr) return late;
        // Clocks differ, so rank 0's decides. A stop on any rank reaches all of them here.
        const auto tell = [&](ByteWriter& out) {
            context_.check_stop();
            out.write(late);
        };
        return options_.cluster->gather(tell)[0].read<bool>();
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
        const bool wants_save = options_.between_steps(learner_, folder_);
        watch_.leave_out(waited);
        return wants_save;
    }

    void step() {
        if (options_.cluster == nullptr) context_.check_stop();
        const StepReport report = [&] {
            const ProfileZone zone("step (wall time)");
            return learner_.advance(context_);
        }();
        if (writer_) writer_->add(report, watch_.seconds());
        if (options_.on_step) {
            options_.on_step(
                {learner_, report, watch_.seconds(), learner_.progress().positions - start_.positions, seconds_left()});
        }
    }

    void save() {
        const Stopwatch saving;
        if (writer_) writer_->save();
        const double least = options_.checkpoint_seconds;
        // A pause shorter than a second is taken as given: whoever asks for it wants checkpoints, not speed.
        next_save_ = watch_.seconds() + (least < 1 ? least : std::max(least, 100 * saving.seconds()));
        saving_seconds_ += saving.seconds();
    }

    Learner& learner_;
    const TrainOptions& options_;
    ThreadExecutor executor_;
    StepContext context_;
    /// Only where the process leads.
    std::optional<RunWriter> writer_;
    fs::path folder_;
    Progress start_;
    /// The run ends at the first of these.
    std::uint64_t last_step_;
    double seconds_;
    double next_save_ = options_.checkpoint_seconds;
    double saving_seconds_ = 0;
    Stopwatch watch_;
};

}  // namespace

TrainResult train(Learner& learner, const TrainOptions& options) {
    check(options);
    if (options.cluster != nullptr) check_ranks(learner, options);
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
