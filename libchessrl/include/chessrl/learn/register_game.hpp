#pragma once

#include <chessrl/learn/detail/built_in_learners.hpp>
#include <chessrl/learn/jobs/detail/job_games.hpp>
#include <chessrl/match/detail/game_catalog.hpp>

namespace chessrl {

/// Lets the command line and the dashboard name a game of your own, with all the library's players and learners. Call
/// it before they run. See docs/own-game.md.
template <Game G>
void register_game() {
    add_game<G, GameStarter, GameEncodings, ModelAgentMaker, GameEntryPart, JobGames>();
    for (LearnerEntry& learner : built_in_learners<G>()) add_to_catalog(std::move(learner));
}

}  // namespace chessrl
