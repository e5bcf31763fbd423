#pragma once

#include "output.hpp"

// Ratings on the levels of a game, as `rate` and `train` show them.

namespace chessrl::cli {

/// Ends early on Ctrl-C. The games go to the log, if there is one.
std::vector<RatedPlayer> rate_with_progress(const GameEntry& game, std::span<const PlayerSpec> players,
                                            RatingOptions options, const GameLog* log = nullptr);

Json rating_json(const RatedPlayer& row, std::span<const RatedPlayer> table);
/// What a rated player had for a move, such as "500 nodes".
std::string limits_text(const Limits& limits);
/// A table, with the strongest first.
std::string ratings_text(std::vector<RatedPlayer> table);

}  // namespace chessrl::cli
