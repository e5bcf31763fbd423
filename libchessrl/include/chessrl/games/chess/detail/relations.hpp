#pragma once

#include <chessrl/games/game.hpp>

namespace chessrl::chess {

/// For each side, without and with the finer ones. docs/model-file.md defines them.
inline constexpr int linear_relations = 75;
inline constexpr int all_relations = 128;
inline constexpr int all_patterns = 3544;

/// Counts what the pieces do to each other, and lists their patterns if `counts` asks for them. A network learns what
/// each is worth. A side without a king is taken to have one on h8.
void count_relations(const PieceSets& pieces, RelationCounts& counts);

}  // namespace chessrl::chess
