#pragma once

#include <chessrl/learn/jobs/detail/job_driver.hpp>
#include <chessrl/match/detail/uci_player.hpp>
#include <chessrl/match/match.hpp>

// Tunes the numeric options of a chess engine by its games against itself. See docs/matches.md.

namespace chessrl {

/// An option that is being tuned.
struct TunedOption {
    std::string name;
    double start;
    double low;
    double high;
    /// How far the two sides of a game lie from the current value.
    double step;
    bool is_whole;

    /// Reads NAME[=START[,LOW,HIGH[,STEP]]]. What is left out comes from the engine, and the step is a tenth of the
    /// range. A name that ends in `*` stands for all the options of type spin that start like it.
    static std::vector<TunedOption> parse(std::string_view text, const UciIdentity& engine);
    /// A value as the engine is to be given it.
    [[nodiscard]] std::string text(double value) const;
};

/// What decides the games. A resumed run must have the same.
struct TuneSettings {
    /// Each is read by `TunedOption::parse`.
    std::vector<std::string> options{};
    /// The limits, the clock, the openings, the adjudication and the seed are read from here. `pairs` is per step.
    MatchOptions games{.pairs = 8};
    /// At first, each game that one side wins more moves the values by this many of their steps.
    double rate = 0.04;
    std::string game{Chess::name};
};

/// Its `location` is the run's folder.
struct TuneResult : JobResult {
    std::vector<TunedOption> options;
    std::vector<double> values;
};

/// Simultaneous perturbation stochastic approximation, or SPSA (Spall). Each pair of games moves all the options by
/// their steps, in random directions for one side and the opposite ones for the other. The values then move towards
/// the winner. The folder gets `tune.safetensors` to resume from, `metrics.csv`, and the plot `curves.svg`.
TuneResult tune(const UciPlayer& engine, const TuneSettings& settings, const JobOptions& options);

}  // namespace chessrl
