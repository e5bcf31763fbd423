#pragma once

#include <chessrl/chessrl.hpp>
#include <chessrl/command_line.hpp>
#include <chessrl/learn/train.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Each command's arguments as plain values. Only command_line.cpp knows the flags.

namespace chessrl::cli {

using Paths = std::vector<std::filesystem::path>;

struct CommonArguments {
    std::optional<std::string> game;
    bool chess960 = false;
    bool json = false;
    std::string device = "cpu";
};

struct LimitArguments {
    std::optional<std::uint64_t> nodes;
    std::optional<std::int64_t> movetime;
    std::optional<int> depth;
};

/// What one side of a match has to itself.
struct SideArguments {
    std::optional<std::string> name;
    /// Each is NAME=VALUE.
    std::vector<std::string> options;
};

struct PositionArguments {
    std::optional<std::string> fen;
    std::vector<std::string> moves;
};

struct ServerArguments {
    std::string host = "127.0.0.1";
    int port = 8080;
    std::filesystem::path runs = "runs";
    std::filesystem::path data = "data";
};

struct TeacherArguments {
    std::optional<std::string> player;
    std::vector<std::string> options;
};

struct TrainArguments {
    /// From flags, with the learner, the game and the preset among them.
    SettingValues settings;
    std::optional<std::string> config;
    std::optional<std::string> init;
    Paths data;
    TeacherArguments teacher;
    std::string out;
    std::optional<double> minutes;
    std::optional<std::uint64_t> steps;
    int threads = 0;
    double checkpoint_seconds = TrainOptions{}.checkpoint_seconds;
    std::uint64_t snapshot_every = 0;
    bool resume = false;
    bool force = false;
    bool no_rating = false;
    bool profile = false;
    /// Null without `--dashboard`.
    const Dashboard* dashboard = nullptr;
    ServerArguments server;
};

struct SweepArguments {
    TrainArguments training;
    /// NAME=VALUE,VALUE.
    std::vector<std::string> varied;
    int seeds = 3;
    int points = SweepOptions().points;
    std::optional<std::string> opponent;
    std::vector<std::string> opponent_options;
    int pairs = 50;
    LimitArguments limits;
};

struct MatchArguments {
    std::string first;
    std::string second;
    std::array<SideArguments, 2> sides;
    /// The `MatchSettings` that were named.
    SettingValues settings;
    std::optional<std::string> records;
    double engine_timeout = 10;
};

/// Several players. Each option is NAME=VALUE for all that have options, or N:NAME=VALUE for the Nth.
struct PlayerListArguments {
    std::vector<std::string> names;
    std::vector<std::string> options;
    /// What the results call them. Each is N:NAME, for the Nth.
    std::vector<std::string> titles{};
};

struct RateArguments {
    PlayerListArguments players;
    MatchArguments match;
    std::optional<std::string> ladder;
    std::optional<std::string> keep;
};

struct TuneArguments {
    /// The engine is the first player, and `pairs` are those of a step.
    MatchArguments games;
    std::vector<std::string> options;
    double rate = TuneSettings{}.rate;
    /// Only the budget and the folder are read.
    TrainArguments run;
};

struct VerifyArguments {
    std::string model;
    std::optional<std::string> init;
    Paths data;
    TeacherArguments teacher;
    int threads = 0;
};

struct CompareArguments {
    MatchArguments match;
    PlayerListArguments opponents;
    int comparisons = 0;
};

struct ScoreArguments {
    std::string player;
    Paths games;
    std::optional<std::string> puzzles;
    MoveFilter filter;
    std::vector<std::string> options;
    LimitArguments limits;
    std::uint64_t count = UINT64_MAX;
    std::uint64_t seed = 1;
    int threads = 0;
};

struct AnalyseArguments {
    std::filesystem::path games;
    std::string player = bundled_model_name;
    std::vector<std::string> options;
    std::filesystem::path out;
    LimitArguments limits;
    int threads = 0;
    bool force = false;
};

struct EngineArguments {
    std::string model = bundled_model_name;
    std::optional<std::string> game;
    std::optional<std::string> protocol;
};

/// For `eval` and `play`.
struct PlayerArguments {
    std::string player = bundled_model_name;
    std::vector<std::string> options;
    PositionArguments position;
    LimitArguments limits;
    std::optional<int> elo;
    std::optional<std::uint64_t> seed;
};

void run_train(const CommonArguments& common, const TrainArguments& arguments);
void run_match(const CommonArguments& common, const MatchArguments& arguments);
void run_sweep(const CommonArguments& common, const SweepArguments& arguments);
void run_tournament(CommonArguments common, const PlayerListArguments& entrants, const MatchArguments& arguments);
void run_rate(const CommonArguments& common, const RateArguments& arguments);
void run_tune(const CommonArguments& common, const TuneArguments& arguments);
void run_verify(const CommonArguments& common, const VerifyArguments& arguments);
void run_compare(const CommonArguments& common, const CompareArguments& arguments);
void run_replay(const CommonArguments& common, const std::string& log);
void run_games(const CommonArguments& common, const Paths& paths, bool summary);
void run_score(const CommonArguments& common, const ScoreArguments& arguments);
void run_analyse(const CommonArguments& common, const AnalyseArguments& arguments);
void run_eval(const CommonArguments& common, const PlayerArguments& arguments, int lines);
void run_play(const CommonArguments& common, const PlayerArguments& arguments, const std::optional<std::string>& color);
void run_engine(const EngineArguments& arguments);
void run_perft(const CommonArguments& common, const PositionArguments& arguments, int depth);
void run_position(const CommonArguments& common, const PositionArguments& arguments);
void run_conformance(const CommonArguments& common, const ConformanceOptions& options);
void run_inspect(const CommonArguments& common, const std::string& name);

}  // namespace chessrl::cli

/// What the dashboard adds to the command line.
struct chessrl::Dashboard {
    void (*serve)(const cli::ServerArguments& arguments);
    /// Stands in for `train`. It may set the flag that the options' `stop` points to.
    TrainResult (*train)(Learner& learner, const TrainOptions& options, const cli::ServerArguments& arguments,
                         std::atomic<bool>& stop);
};
