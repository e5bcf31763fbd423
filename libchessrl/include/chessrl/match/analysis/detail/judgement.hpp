#pragma once

#include <chessrl/games/game.hpp>

#include <array>
#include <span>

// How good a move was, by the rules that Lichess has published. Scores are in centipawns, as a search gives them.

namespace chessrl {

enum class MoveVerdict : std::uint8_t { sound, inaccuracy, mistake, blunder };

/// `before` and `after` are the scores round a move, both for the side that made it.
MoveVerdict judge_move(int before, int after);

/// White's and Black's accuracy, from 0 to 100. `scores` are for White, of each position of a game, and `movers` has
/// the side to move in each. Moves in sharp positions count more, and so do a side's worst. A side that made no move
/// has 100.
std::array<double, 2> game_accuracy(std::span<const int> scores, std::span<const Color> movers);

}  // namespace chessrl
