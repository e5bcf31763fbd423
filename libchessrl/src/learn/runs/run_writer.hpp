#pragma once

#include <chessrl/learn/jobs/detail/job_driver.hpp>
#include <chessrl/learn/learner.hpp>

#include "learn/runs/metrics_log.hpp"
#include "learn/runs/run_folder.hpp"

namespace chessrl {

/// Keeps a run's folder in step with its learner.
class RunWriter final : public JobStore {
public:
    /// Restores the learner from the folder's checkpoint, or starts a new run there, as the options ask.
    RunWriter(Learner& learner, const JobOptions& options);

    [[nodiscard]] std::filesystem::path location() const override { return folder_.path(); }
    void add(const StepReport& report, double seconds) override;
    /// Writes the checkpoint, config, model and curves.
    void save() override;
    void add_evaluation(const MetricValues& values) override;

private:
    void resume(const JobOptions& options);
    /// Throws unless a new run may take the folder. Returns whether it holds a run now.
    [[nodiscard]] bool check_for_new_run(const JobOptions& options) const;
    void open_logs(std::uint64_t logged_steps, std::string_view unmeasured = "");
    /// Makes all the new files whole, calls `then`, and only then puts them in their places.
    void write_files(bool with_model, const std::function<void()>& then = {});
    void replace_old_run();
    void write_curves() const;
    void write_snapshot() const;
    /// Those that runs have left in the folder.
    [[nodiscard]] std::vector<std::filesystem::path> snapshots() const;
    [[nodiscard]] bool config_is_current() const;
    [[nodiscard]] std::string games_name() const { return "games." + learner_.info().record_extension; }

    Learner& learner_;
    RunFolder folder_;
    std::uint64_t snapshot_every_;
    bool snapshot_doublings_;
    /// What the config says of the init model.
    std::string init_name_;
    /// These are opened late for a run that replaces another, which stays whole until the first step is done.
    std::optional<MetricsLog> metrics_;
    std::optional<AppendFile> games_;
    /// The file of games as a resumed run found it. Steps after the checkpoint may have left their samples in it.
    std::string earlier_games_;
};

}  // namespace chessrl
