#pragma once

#include <chessrl/match/player_spec.hpp>

#include "commands.hpp"
#include "output.hpp"

namespace chessrl::cli {

/// Plays a match with a progress line and warnings. The players' names in `arguments` are not read. If `stop` is set,
/// the result is that of the pairs that were finished by then.
MatchResult play_match(const CommonArguments& common, const PlayerSpec& first, const PlayerSpec& second,
                       const MatchArguments& arguments, const std::atomic<bool>* stop = nullptr,
                       Cluster* cluster = nullptr);

}  // namespace chessrl::cli
