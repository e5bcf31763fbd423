#pragma once

#include <chessrl/data/move_filter.hpp>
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

/// Stands in for `train` under `--dashboard`. It may set the flag that the options' `stop` points to.
using WatchedTraining =
    std::function<TrainResult(Learner&, TrainOptions, const ServerArguments&, std::atomic<bool>& stop)>;

/// Thrown under `--dashboard` by a program that has no `WatchedTraining`, before any work is done.
struct NeedsDashboard {};

struct TrainArguments {
    /// From flags, with the learner, the game and the preset among them.
    SettingValues settings;
    std::optional<std::string> config;
    std::optional<std::string> init;
    Paths data;
    std::string out;
    std::optional<double> minutes;
    std::optional<std::uint64_t> steps;
    int threads = 0;
    double checkpoint_seconds = TrainOptions{}.checkpoint_seconds;
    bool resume = false;
    bool force = false;
    bool no_rating = false;
    bool profile = false;
    bool dashboard = false;
    ServerArguments server;
    WatchedTraining watched;
};

struct MatchArguments {
    std::string first;
    std::string second;
    int pairs = 50;
    LimitArguments limits;
    std::optional<std::string> time_control;
    std::optional<std::string> openings;
    bool random_starts = false;
    std::optional<std::string> records;
    std::uint64_t seed = 1;
    int threads = 0;
    double engine_timeout = 10;
    /// The two Elo bounds of a sequential test, or none.
    std::vector<double> sprt;
};

struct VerifyArguments {
    std::string model;
    std::optional<std::string> init;
    Paths data;
    int threads = 0;
};

struct CompareArguments {
    MatchArguments match;
    std::vector<std::string> opponents;
    int comparisons = 0;
};

struct ScoreArguments {
    std::string player;
    Paths games;
    std::optional<std::string> puzzles;
    MoveFilter filter;
    LimitArguments limits;
    std::uint64_t count = UINT64_MAX;
    std::uint64_t seed = 1;
    int threads = 0;
};

/// For `eval` and `play`.
struct PlayerArguments {
    std::string player = "default";
    PositionArguments position;
    LimitArguments limits;
    std::uint64_t seed = 1;
};

/// These two are whole programs, and return their exit status.
int run_chessrl(int argc, char** argv, const WatchedTraining& watched);
int run_server(int argc, char** argv, const std::function<void(const ServerArguments&)>& serve);

void run_train(const CommonArguments& common, const TrainArguments& arguments);
void run_match(const CommonArguments& common, const MatchArguments& arguments);
void run_rate(const CommonArguments& common, const MatchArguments& arguments);
void run_verify(const CommonArguments& common, const VerifyArguments& arguments);
void run_compare(const CommonArguments& common, const CompareArguments& arguments);
void run_replay(const CommonArguments& common, const std::string& log);
void run_games(const CommonArguments& common, const Paths& paths, bool summary);
void run_score(const CommonArguments& common, const ScoreArguments& arguments);
void run_eval(const CommonArguments& common, const PlayerArguments& arguments);
void run_play(const CommonArguments& common, const PlayerArguments& arguments, const std::string& color);
void run_perft(const CommonArguments& common, const PositionArguments& arguments, int depth);
void run_position(const CommonArguments& common, const PositionArguments& arguments);
void run_inspect(const CommonArguments& common, const std::string& name);

}  // namespace chessrl::cli
