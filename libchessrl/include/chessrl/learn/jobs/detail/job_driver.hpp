#pragma once

#include <chessrl/learn/job.hpp>

#include <atomic>
#include <memory>

namespace chessrl {

/// What observers are told after each step.
struct StepEvent {
    const Job& job;
    const StepReport& report;
    /// Since the driver was called.
    double seconds;
    std::uint64_t positions;
    /// An estimate, when the budget is in steps.
    double seconds_left;
};

struct JobOptions {
    static constexpr double default_minutes = 2;

    /// Where the job is kept. For `train` that is the run's folder, and if it is empty, a new one under `runs/`.
    std::filesystem::path out{};
    /// How long this call works. It only picks the step to stop after.
    std::optional<double> minutes{};
    /// The step to stop after, counted from the run's start. With neither budget, the run goes to the job's last step,
    /// or takes `default_minutes` if it has none.
    std::optional<std::uint64_t> steps{};
    /// 0 for one on each core. The result does not depend on it.
    int threads = 0;
    /// Go on from the checkpoint in `out`, or start if there is none.
    bool resume = false;
    /// Replace the run that is in `out`.
    bool force = false;
    /// The least time between checkpoints. From a second up, it grows as needed to keep them under 1% of the run.
    double checkpoint_seconds = 20;
    /// Set this from any thread or a signal handler to save and return. The step under way leaves no trace.
    const std::atomic<bool>* stop = nullptr;
    std::function<void(const StepEvent&)> on_step{};
    /// Called during a step, on the driver's thread, by jobs that follow one game.
    BoardObserver on_board{};
    /// Called before each step, with the place where the job is kept. It may change live settings, and it may wait,
    /// which pauses the run and its clock. If it returns true, the run is saved and it is called again.
    std::function<bool(const std::filesystem::path&)> between_steps{};
    /// Ranks that share the steps, such as `launched_cluster()`. Each calls the driver with an equal job and budget,
    /// and ends with the same result. Only rank 0 uses `out`.
    Cluster* cluster = nullptr;
    /// Lets `minutes` or `steps` take a resumed job past the end that its own settings gave it, such as `epochs`.
    bool extend = false;
    Notes on_note{};
    /// If above 0, `train` keeps the model of every so many steps in the run's folder `snapshots`. At 0, a resumed
    /// run goes on as it did.
    std::uint64_t snapshot_every = 0;
    /// Keeps those of steps 1, 2, 4, 8 and so on too.
    bool snapshot_doublings = false;
};

/// Keeps a job on disk, in the process that leads.
class JobStore {
public:
    virtual ~JobStore() = default;

    [[nodiscard]] virtual std::filesystem::path location() const = 0;
    /// Takes the step that the job has just done.
    virtual void add(const StepReport& report, double seconds) = 0;
    /// Stores all that a resume needs, and the job's result so far.
    virtual void save() = 0;
    /// Takes the closing evaluation, after the last save.
    virtual void add_evaluation(const MetricValues& /*values*/) {}
};

struct JobResult {
    std::filesystem::path location;
    Progress progress;
    /// Of this call.
    double seconds = 0;
    bool interrupted = false;
    ChunkCosts costs{};
    /// The part of `seconds` that went into saving.
    double checkpoint_seconds = 0;
    /// What `Job::evaluate` gave at the end.
    MetricValues evaluation{};
};

/// Runs a job's steps on threads and ranks until its budget is spent or it is stopped, and saves it now and then.
/// `open_store` is called in the process that leads. If the options say `resume`, it must resume the job, whose state
/// then goes to the other ranks.
JobResult run_job(Job& job, const JobOptions& options, const std::function<std::unique_ptr<JobStore>()>& open_store);

}  // namespace chessrl
