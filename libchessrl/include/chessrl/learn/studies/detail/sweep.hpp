#pragma once

#include <chessrl/learn/runs/detail/run_request.hpp>
#include <chessrl/match/detail/player_spec.hpp>
#include <chessrl/match/match.hpp>

// Trains every combination of some settings with several seeds, and measures each model. See docs/studies.md.

namespace chessrl {

struct SweepOptions {
    static constexpr std::size_t max_runs = 10'000;

    /// What all runs share. Its `seed` setting is the first seed, and its `data` is not used.
    RunRequest request{};
    std::vector<std::filesystem::path> data{};
    std::optional<PlayerSpec> teacher{};
    /// Each name is a setting, `preset` or `learner`, with the values to try.
    std::vector<std::pair<std::string, std::vector<std::string>>> varied{};
    int seeds = 3;
    /// The budget is each run's, and `out` is the folder above them. With `resume`, what a run has spent counts.
    TrainOptions training{};
    /// By default, the usual opponent of the first run's learner.
    std::optional<PlayerSpec> opponent{};
    /// Its seed is not used. A model plays the openings of its own seed, so each row meets the same ones.
    MatchOptions match{};
    /// Called before each run, with its folder's path within the sweep's.
    std::function<void(const std::string&)> on_run{};
};

struct SweepResult {
    struct Row {
        /// The values of the varied settings.
        SettingValues settings;
        /// For each seed: the score against the opponent, and the steps that were trained.
        Spread score{};
        Spread steps{};
    };

    std::string opponent;
    std::vector<Row> rows{};
    std::filesystem::path table{};
    std::filesystem::path plot{};

    /// The table as text.
    [[nodiscard]] std::string summary() const;
};

/// Writes `sweep.csv` and `sweep.svg` beside the runs. If it is stopped, it saves the run under way and throws
/// `Interrupted`. Without `force`, it replaces a table only to add to it, when it resumes.
SweepResult sweep(const SweepOptions& options);

}  // namespace chessrl
