#pragma once

#include <chessrl/games/game.hpp>

namespace chessrl {

/// A game's relations as data, for code that is compiled once for all games.
struct Relations {
    template <class G>
    static Relations of() {
        const auto count = [](const PieceSets& pieces, RelationCounts& counts) {
            G::count_relations(pieces, counts);
            counts.phase = G::phase(pieces);
        };
        return {G::relations, G::relations + G::finer_relations, G::patterns, count};
    }

    /// For each side, without and with the finer ones.
    std::size_t size = 0;
    std::size_t full_size = 0;
    /// How many patterns there are for each side.
    std::size_t patterns = 0;
    void (*count)(const PieceSets& pieces, RelationCounts& counts) = nullptr;
};

}  // namespace chessrl
