#pragma once

#include "learn/metrics_log.hpp"
#include "learn/run_folder.hpp"

namespace chessrl {

/// Keeps a run's folder in step with its learner.
class RunWriter {
public:
    /// Restores the learner from the folder's checkpoint, or makes room for a new run, as the options ask.
    RunWriter(Learner& learner, const TrainOptions& options);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
    /// Logs the step that the learner has just done.
    void add(const StepReport& report, double seconds);
    /// Writes the checkpoint, config, model and curves.
    void save();

private:
    void save_checkpoint();

    const Learner& learner_;
    RunFolder folder_;
    AppendFile records_;
    MetricsLog metrics_;
};

}  // namespace chessrl
