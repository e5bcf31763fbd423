#pragma once

#include <chessrl/games/game.hpp>

namespace chessrl::chess {

/// The first index of each group of counts. docs/model-file.md defines them.
struct Relation {
    enum : std::uint8_t {
        pieces = 0,
        mobility = 5,
        king_attacks = 9,
        weak_squares = 17,
        king_attackers = 22,
        threats = 26,
        pins = 37,
        contested = 38,
        passers = 40,
        pawns = 64,
        minors = 72,
        // The finer relations.
        cramped = 75,
        near_enemy_king = 78,
        near_own_king = 82,
        safe_squares = 84,
        king_zone = 103,
        kings = 109,
        furthest_passer = 115,
        passers_paths = 117,
        count = 128,
    };
};

/// Counts what the pieces do to each other. These are only counts: a network learns what each is worth. A side without
/// a king is taken to have one on h8.
void count_relations(const PieceSets& pieces, RelationCounts& counts);

}  // namespace chessrl::chess
