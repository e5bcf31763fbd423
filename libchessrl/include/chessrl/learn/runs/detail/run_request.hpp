#pragma once

#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/self_play_step.hpp>
#include <chessrl/learn/train.hpp>

namespace chessrl {

/// A run as a user asks for it, from the command line, Python or the dashboard.
struct RunRequest {
    /// The learner, the game and the preset may be among them. They override the config's.
    SettingValues settings{};
    /// A JSON file of settings, which may also name an init model.
    std::optional<std::filesystem::path> config{};
    std::optional<Model> init{};
    TrainingData* data = nullptr;
    Backend* backend = &cpu_backend();
    /// Only for a `SelfPlayLearner`.
    SelfPlayParts parts{};
};

struct PreparedRun {
    std::unique_ptr<Learner> learner;
    /// The model that it starts from, whether the request or the config gave it.
    std::optional<Model> init;
};

/// Makes the learner that `train(learner, options)` then runs. A resumed run has its own settings, then the config's,
/// then the request's. This completes the options: a resume with no folder gets the newest under `runs/`.
PreparedRun prepare_run(const RunRequest& request, TrainOptions& options);

}  // namespace chessrl
