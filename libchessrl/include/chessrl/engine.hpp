#pragma once

// Rules, search, and loading and evaluating a model: what an engine needs, and `chessrl::engine` holds.

#include <chessrl/core/detail/files.hpp>
#include <chessrl/games/detail/book_reader.hpp>
#include <chessrl/games/detail/perft.hpp>
#include <chessrl/games/draughts/detail/hub_notation.hpp>
#include <chessrl/match/detail/engine.hpp>
#include <chessrl/match/detail/model_names.hpp>
#include <chessrl/match/detail/players.hpp>
#include <chessrl/models/board_evaluator.hpp>
#include <chessrl/models/detail/batch_evaluator.hpp>
#include <chessrl/search/detail/any_agent.hpp>
#include <chessrl/search/detail/levels.hpp>
