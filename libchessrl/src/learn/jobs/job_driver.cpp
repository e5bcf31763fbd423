#include <chessrl/core/detail/profile.hpp>
#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/core/threads.hpp>
#include <chessrl/learn/jobs/detail/job_driver.hpp>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <sstream>

namespace chessrl {
namespace {

using OpenStore = std::function<std::unique_ptr<JobStore>()>;

std::string state_bytes(const Job& job) {
    std::ostringstream bytes;
    job.state().write(bytes);
    return std::move(bytes).str();
}

void check_job_options(const JobOptions& options) {
    if (options.minutes && options.steps) fail("give minutes or steps, not both");
    if (options.minutes && (*options.minutes <= 0 || !std::isfinite(*options.minutes)))
        fail("minutes must be above 0, not {}", *options.minutes);
    if (options.resume && options.force) fail("give resume or force, not both");
    if (options.resume && options.out.empty()) fail("resume needs the run's folder");
}

void check_ranks_agree(const Job& job, const JobOptions& options) {
    Cluster& cluster = *options.cluster;
    cluster.expect_same("settings", job.config());
    if (job.info().sequential)
        fail("{} is sequential by nature: each update builds on the last, so run it on one rank", job.info().name);
    cluster.expect_same("data", job.info().data_sha256);
    cluster.expect_same("models to start from", sha256(state_bytes(job)));
    cluster.expect_same("budgets", fmt::format("{} {} {} {}", options.minutes.value_or(0),
                                               options.steps.value_or(UINT64_MAX), options.resume, options.extend));
    if (options.between_steps) fail("a run on several ranks cannot be steered between its steps");
}

/// One call of `run_job`.
class JobDriver {
public:
    JobDriver(Job& job, const JobOptions& options, const OpenStore& open_store)
        : job_(job),
          options_(options),
          executor_(threads_in(options.cluster, options.threads)),
          context_(executor_, options.stop, options.on_board, options.cluster) {
        open(open_store);
        extend_if_asked();
        start_ = job.progress();
        last_step_ = std::min(options.steps.value_or(UINT64_MAX), job.last_step().value_or(UINT64_MAX));
        const bool ends_by_steps = options.steps || job.last_step();
        seconds_ = 60 * options.minutes.value_or(ends_by_steps ? HUGE_VAL : JobOptions::default_minutes);
        watch_ = {};
        cpu_clock_ = std::clock();
    }

    JobResult run() {
        JobResult result;
        try {
            while (!budget_spent()) {
                if (watch_.seconds() >= next_save_) save();
                while (between_steps()) save();
                step();
            }
        } catch (const Interrupted&) {
            result.interrupted = true;
        }
        save();
        result.progress = job_.progress();
        result.seconds = watch_.seconds();
        result.costs = context_.costs();
        result.checkpoint_seconds = saving_seconds_;
        if (!result.interrupted) result.evaluation = evaluate();
        result.location = store_ ? store_->location() : first_location_;
        return result;
    }

private:
    /// The other ranks need no shared disk: a resumed job's state comes to them from rank 0.
    void open(const OpenStore& open_store) {
        Cluster* cluster = options_.cluster;
        first_location_ = from_leader(cluster, [&] {
            store_ = open_store();
            return store_->location().string();
        });
        if (cluster == nullptr || !options_.resume) return;
        std::istringstream state(from_leader(cluster, [&] { return state_bytes(job_); }));
        if (!leads(cluster)) job_.resume_from(TensorFile::read(state));
    }

    void extend_if_asked() {
        const auto own_end = job_.last_step();
        if (!options_.extend || !own_end) return;
        if (options_.steps ? *options_.steps <= *own_end : !options_.minutes || !job_.finished()) return;
        job_.remove_own_budget();
        if (!job_.last_step() && options_.on_note && store_)
            options_.on_note(fmt::format("The run was to end at step {}, and now goes on to this budget.", *own_end));
    }

    [[nodiscard]] bool budget_spent() const {
        if (job_.progress().steps >= last_step_ || job_.finished()) return true;
        const bool late = last_step_end_ >= seconds_;
        if (options_.cluster == nullptr) return late;
        // Clocks differ, so rank 0's decides. A stop on any rank reaches all of them here.
        const auto tell = [&](ByteWriter& out) {
            context_.check_stop();
            out.write(late);
        };
        return options_.cluster->gather(tell)[0].read<bool>();
    }

    [[nodiscard]] double seconds_left() const {
        const std::uint64_t done = job_.progress().steps;
        const double by_steps =
            watch_.seconds() * static_cast<double>(last_step_ - done) / static_cast<double>(done - start_.steps);
        return std::clamp(seconds_ - watch_.seconds(), 0.0, by_steps);
    }

    bool between_steps() {
        if (!options_.between_steps) return false;
        const Stopwatch waited;
        const std::clock_t before = std::clock();
        const bool wants_save = options_.between_steps(store_->location());
        watch_.leave_out(waited);
        cpu_clock_ += std::clock() - before;
        return wants_save;
    }

    void step() {
        if (options_.cluster == nullptr) context_.check_stop();
        StepReport report = [&] {
            const ProfileZone zone("step (wall time)");
            return job_.advance(context_);
        }();
        report.cpu_seconds = take_cpu_seconds();
        last_step_end_ = watch_.seconds();
        if (store_) store_->add(report, last_step_end_);
        if (options_.on_step) {
            options_.on_step(
                {job_, report, watch_.seconds(), job_.progress().positions - start_.positions, seconds_left()});
        }
    }

    double take_cpu_seconds() {
        const std::clock_t before = std::exchange(cpu_clock_, std::clock());
        const double own = static_cast<double>(cpu_clock_ - before) / CLOCKS_PER_SEC;
        if (options_.cluster == nullptr) return own;
        double all = 0;
        for (ByteReader& rank : options_.cluster->gather([&](ByteWriter& out) { out.write(own); }))
            all += rank.read<double>();
        return all;
    }

    void save() {
        const Stopwatch saving;
        if (store_) store_->save();
        const double least = options_.checkpoint_seconds;
        // A pause shorter than a second is taken as given: whoever asks for it wants checkpoints, not speed.
        next_save_ = watch_.seconds() + (least < 1 ? least : std::max(least, 100 * saving.seconds()));
        saving_seconds_ += saving.seconds();
    }

    /// The run is saved by now, so a stop loses only these figures.
    MetricValues evaluate() try {
        MetricValues values = job_.evaluate(context_);
        if (store_ && !values.empty()) store_->add_evaluation(values);
        return values;
    } catch (const Interrupted&) {
        return {};
    }

    Job& job_;
    const JobOptions& options_;
    ThreadExecutor executor_;
    StepContext context_;
    /// Only where the process leads.
    std::unique_ptr<JobStore> store_;
    std::filesystem::path first_location_;
    Progress start_;
    /// The run ends at the first of these two.
    std::uint64_t last_step_ = 0;
    double seconds_ = 0;
    /// The time in the log is also the one that ends the run, so a log shows whether its budget was spent.
    double last_step_end_ = 0;
    double next_save_ = options_.checkpoint_seconds;
    double saving_seconds_ = 0;
    Stopwatch watch_;
    std::clock_t cpu_clock_ = 0;
};

}  // namespace

JobResult run_job(Job& job, const JobOptions& options, const OpenStore& open_store) {
    check_job_options(options);
    if (options.cluster != nullptr) check_ranks_agree(job, options);
    return JobDriver(job, options, open_store).run();
}

}  // namespace chessrl
