#pragma once

#include <chessrl/chessrl.hpp>

#include "commands.hpp"

// From the commands' arguments to the library's types.

namespace chessrl::cli {

PlayerSpec player_from(const PlayerArguments& arguments, bool meets_person = false);
/// The first player for 0, and the second for 1.
PlayerSpec player_from(const MatchArguments& arguments, int side);

std::vector<PlayerSpec> players_from(const PlayerListArguments& arguments, double engine_timeout);

std::optional<PlayerSpec> teacher_from(const TeacherArguments& arguments);

/// The model that `--init` names, if any.
std::optional<Model> init_model(const TrainArguments& arguments);

/// The game that `--game` names, or else that of the first player which is bound to one, or else chess. Throws unless
/// all the players can play it.
const GameEntry& chosen_game(const CommonArguments& common, std::span<const PlayerSpec> players = {});

/// The position of `--fen` and `--moves`.
AnyGame game_from(const GameEntry& rules, const CommonArguments& common, const PositionArguments& arguments);

/// A run's folder, budget and threads.
TrainOptions train_options(const TrainArguments& arguments);
ContestOptions match_options(Contest contest, const CommonArguments& common, const MatchArguments& arguments);

/// `otherwise` if no limit was given.
Limits limits_from(const LimitArguments& arguments, const Limits& otherwise);

}  // namespace chessrl::cli
