#pragma once

#include <chessrl/core/detail/run_files.hpp>
#include <chessrl/learn/jobs/detail/job_driver.hpp>
#include <chessrl/learn/learner.hpp>

namespace chessrl {

/// `train` has the options of any job.
using TrainOptions = JobOptions;

/// Its `location` is the run's folder.
struct TrainResult : JobResult {
    std::filesystem::path model;
};

/// Runs a learner's steps, and keeps its folder: model, checkpoint, config, metrics, curves and sample games.
TrainResult train(Learner& learner, const TrainOptions& options = {});

}  // namespace chessrl
