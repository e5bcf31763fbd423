#pragma once

#include <chessrl/chessrl.hpp>

#include "commands.hpp"
#include "output.hpp"

namespace chessrl::cli {

/// Plays a match with a progress line and warnings, and appends its games to the file `records`. It must run under a
/// `StopOnSignal`. After a signal, the result is that of the pairs that were finished by then.
MatchResult play_match(const CommonArguments& common, const PlayerSpec& first, const PlayerSpec& second,
                       MatchOptions options, const std::optional<std::string>& records = {});

/// The file of `--pgn`, if one was named. It may not be a player's model or the other input.
std::optional<GameLog> open_log(const std::optional<std::string>& records, std::span<const PlayerSpec> players,
                                const std::filesystem::path& other_input);

}  // namespace chessrl::cli
