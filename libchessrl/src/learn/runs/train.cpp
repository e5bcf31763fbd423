#include <chessrl/learn/train.hpp>

#include "learn/runs/run_writer.hpp"

namespace chessrl {

TrainResult train(Learner& learner, const TrainOptions& options) {
    const JobResult result = run_job(learner, options, [&] { return std::make_unique<RunWriter>(learner, options); });
    return {result, result.location / run_files::model};
}

}  // namespace chessrl
