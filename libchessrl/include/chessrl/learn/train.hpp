#pragma once

#include <chessrl/learn/learner.hpp>

#include <filesystem>

namespace chessrl {

namespace run_files {
inline constexpr const char* model = "model.safetensors";
inline constexpr const char* checkpoint = "checkpoint.safetensors";
inline constexpr const char* config = "config.json";
inline constexpr const char* metrics = "metrics.csv";
inline constexpr const char* curves = "curves.svg";
/// Written by whoever rates a run while it trains, as the dashboard does.
inline constexpr const char* strength = "strength.csv";
}  // namespace run_files

/// What observers are told after each step.
struct StepEvent {
    const Learner& learner;
    const StepReport& report;
    /// Since `train` was called.
    double seconds;
    std::uint64_t positions;
    /// An estimate, when the budget is in steps.
    double seconds_left;
};

struct TrainOptions {
    static constexpr double default_minutes = 2;

    /// The run's folder. If empty, a new one under `runs/`.
    std::filesystem::path out{};
    /// How long this call trains. It only picks the step to stop after.
    std::optional<double> minutes{};
    /// The step to stop after, counted from the run's start. With neither budget, the run goes to the
    /// learner's last step, or takes `default_minutes` if it has none.
    std::optional<std::uint64_t> steps{};
    /// 0 for one on each core. The model does not depend on it.
    int threads = 0;
    /// Go on from the folder's checkpoint, or start again if it has none.
    bool resume = false;
    /// Replace a run that is in the folder.
    bool force = false;
    /// The least time between checkpoints. From a second up, it grows as needed to keep them under 1% of the run.
    double checkpoint_seconds = 20;
    /// Set this from any thread or a signal handler to save and return. The step under way leaves no trace.
    const std::atomic<bool>* stop = nullptr;
    std::function<void(const StepEvent&)> on_step{};
    /// Called during a step, on the thread that called `train`, by learners that follow one game.
    BoardObserver on_board{};
    /// Called before each step, with the run's folder. It may change live settings, and it may wait, which pauses the
    /// run and its clock. If it returns true, the run is saved and it is called again.
    std::function<bool(Learner&, const std::filesystem::path&)> between_steps{};
    /// Ranks that share the steps, such as `launched_cluster()`. Each calls `train` with an equal learner and budget,
    /// and ends with the same model. Only rank 0 uses the folder.
    Cluster* cluster = nullptr;
};

struct TrainResult {
    std::filesystem::path folder;
    std::filesystem::path model;
    Progress progress;
    /// Of this call.
    double seconds = 0;
    bool interrupted = false;
    ChunkCosts costs{};
    /// The part of `seconds` that went into saving.
    double checkpoint_seconds = 0;
};

/// Runs a learner's steps, and keeps its folder: model, checkpoint, config, metrics, curves and sample games.
TrainResult train(Learner& learner, const TrainOptions& options = {});

inline constexpr std::size_t max_config_bytes = 1 << 20;

/// The config of the run in a folder, from its checkpoint or else its `config.json`.
std::optional<std::string> stored_config(const std::filesystem::path& folder);

}  // namespace chessrl
