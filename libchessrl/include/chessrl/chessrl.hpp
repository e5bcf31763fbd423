#pragma once

// The whole library but for xtensor, which `autodiff/tensors.hpp` adds. An engine can include far less.

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/autodiff/gradient_check.hpp>
#include <chessrl/autodiff/ops.hpp>
#include <chessrl/autodiff/optimizers.hpp>
#include <chessrl/autodiff/schedules.hpp>
#include <chessrl/backend/devices.hpp>
#include <chessrl/data/conversion.hpp>
#include <chessrl/games/catalog.hpp>
#include <chessrl/games/perft.hpp>
#include <chessrl/games/record_reader.hpp>
#include <chessrl/learn/a2c/a2c_learner.hpp>
#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/datagen/datagen.hpp>
#include <chessrl/learn/nnue/nnue_learner.hpp>
#include <chessrl/learn/online_td/learning_player.hpp>
#include <chessrl/learn/online_td/online_td_learner.hpp>
#include <chessrl/learn/programmed/programmed_learner.hpp>
#include <chessrl/learn/register_game.hpp>
#include <chessrl/learn/run_request.hpp>
#include <chessrl/learn/supervised/supervised_learner.hpp>
#include <chessrl/learn/td/td_learner.hpp>
#include <chessrl/learn/train.hpp>
#include <chessrl/learn/verify.hpp>
#include <chessrl/match/compare.hpp>
#include <chessrl/match/ladder.hpp>
#include <chessrl/match/match.hpp>
#include <chessrl/match/player_spec.hpp>
#include <chessrl/match/score.hpp>
#include <chessrl/match/uci_player.hpp>
#include <chessrl/models/board_evaluator.hpp>
#include <chessrl/models/networks/layer_graph.hpp>
#include <chessrl/models/nnue/export.hpp>
#include <chessrl/models/nnue/nnue.hpp>
