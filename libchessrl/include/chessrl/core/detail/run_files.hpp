#pragma once

/// The names of the files in a run's folder.
namespace chessrl::run_files {

inline constexpr const char* model = "model.safetensors";
inline constexpr const char* checkpoint = "checkpoint.safetensors";
inline constexpr const char* config = "config.json";
inline constexpr const char* metrics = "metrics.csv";
inline constexpr const char* curves = "curves.svg";
/// A folder of earlier models, such as `step-000100.safetensors`.
inline constexpr const char* snapshots = "snapshots";
/// A run has the one of these that suits its game.
inline constexpr const char* pgn_games = "games.pgn";
inline constexpr const char* pdn_games = "games.pdn";
/// Written by the dashboard, which rates a run while it trains, and its saved model.
inline constexpr const char* ratings = "ratings.csv";
/// Written by the dashboard too: the files that the run learns from, so that it can offer them again.
inline constexpr const char* data_names = "data.json";
/// What `tune` keeps in place of a checkpoint and a model.
inline constexpr const char* tuning_state = "tune.safetensors";

}  // namespace chessrl::run_files
