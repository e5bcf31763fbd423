#pragma once

// The whole library but for xtensor, which `autodiff/tensors.hpp` adds. An engine needs only `engine.hpp`.

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/autodiff/gradient_check.hpp>
#include <chessrl/backend/detail/devices.hpp>
#include <chessrl/core/detail/csv.hpp>
#include <chessrl/data/conversion.hpp>
#include <chessrl/engine.hpp>
#include <chessrl/learn/datagen/datagen.hpp>
#include <chessrl/learn/datagen/detail/rescore.hpp>
#include <chessrl/learn/online_td/detail/learning_player.hpp>
#include <chessrl/learn/register_game.hpp>
#include <chessrl/learn/runs/detail/history.hpp>
#include <chessrl/learn/runs/detail/run_config.hpp>
#include <chessrl/learn/runs/detail/upgrade.hpp>
#include <chessrl/learn/runs/detail/verify.hpp>
#include <chessrl/learn/studies/detail/sweep.hpp>
#include <chessrl/learn/studies/detail/tune.hpp>
#include <chessrl/learn/supervised/detail/batch_reader.hpp>
#include <chessrl/match/analysis/detail/game_analysis.hpp>
#include <chessrl/match/detail/engine_ratings.hpp>
#include <chessrl/match/detail/game_log.hpp>
#include <chessrl/match/detail/match_journal.hpp>
#include <chessrl/match/detail/match_settings.hpp>
#include <chessrl/match/ratings.hpp>
#include <chessrl/models/networks/detail/layer_graph.hpp>
#include <chessrl/models/nnue/detail/export.hpp>
