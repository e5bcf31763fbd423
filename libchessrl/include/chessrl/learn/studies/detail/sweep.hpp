#pragma once

#include <chessrl/learn/runs/detail/history.hpp>
#include <chessrl/learn/runs/detail/run_request.hpp>
#include <chessrl/match/ratings.hpp>

// Trains every combination of some settings with several seeds, and rates each run along its way. See docs/studies.md.

namespace chessrl {

struct SweepOptions {
    static constexpr std::size_t max_runs = 10'000;

    /// What all runs share. Its `seed` setting is the first seed, and its `data` is not used.
    RunRequest request{};
    std::vector<std::filesystem::path> data{};
    std::optional<PlayerSpec> teacher{};
    /// Each name is a setting, `preset` or `learner`, with the values to try. The name `step` takes the names of
    /// `parts`.
    std::vector<std::pair<std::string, std::vector<std::string>>> varied{};
    std::map<std::string, SelfPlayParts> parts{};
    int seeds = 3;
    /// The models of each run that are rated: its last, and before it those of the steps that are powers of two.
    int points = 5;
    /// The budget is each run's, and `out` is the folder above them. With `resume`, what a run has spent counts.
    TrainOptions training{};
    /// One that each run's last model plays too.
    std::optional<PlayerSpec> opponent{};
    /// For the ratings and for that match. Its seed is not used: a model plays under the seed of its run.
    MatchOptions match{};
    /// Called before each run, with its folder's path within the sweep's.
    std::function<void(const std::string&)> on_run{};
};

struct SweepResult {
    /// A rated model.
    struct Point {
        std::uint64_t step;
        Spent spent;
        RatedPlayer rating;
    };

    struct Row {
        /// The values of the varied settings.
        SettingValues settings;
        /// For each seed, equally many. The last is the run's end.
        std::vector<std::vector<Point>> curves{};
        /// For each seed, at its end: the Elo, the score against the opponent if there is one, and the steps.
        Spread elo{};
        Spread score{};
        Spread steps{};

        /// The settings as one line.
        [[nodiscard]] std::string label() const;
    };

    /// Empty if there is none.
    std::string opponent;
    std::uint64_t first_seed = 1;
    std::vector<Row> rows{};
    std::filesystem::path table{};
    std::filesystem::path curves{};
    std::filesystem::path plot{};

    /// The table as text.
    [[nodiscard]] std::string summary() const;
};

/// Writes `sweep.csv`, `curves.csv` and `sweep.svg` beside the runs. If it is stopped, it saves the run under way and
/// throws `Interrupted`. Without `force`, it replaces a table only to add to it, when it resumes.
SweepResult sweep(const SweepOptions& options);

/// The curves of a sweep's plot, from its `curves.csv`. A point's places are its processor seconds, games and nodes.
std::vector<BandedCurve> read_sweep_curves(const std::filesystem::path& file);

}  // namespace chessrl
