#include <chessrl/games/chess/detail/attacks.hpp>
#include <chessrl/games/chess/detail/relations.hpp>

// A search spends about a fifth of its time counting relations, so here the two sides share a vector register.

namespace chessrl::chess {
namespace {

/// Black's lane has the board upside down, so in each lane the side's own pawns move up.
using Both = Bitboard __attribute__((vector_size(16)));

CHESSRL_INLINE Both both(Bitboard whites, Bitboard blacks) { return Both{whites, __builtin_bswap64(blacks)}; }

/// Each side's squares as its opponent sees them, in the opponent's lane.
CHESSRL_INLINE Both opponents(Both squares) {
    using Ranks = std::uint8_t __attribute__((vector_size(16)));
    const auto ranks = __builtin_bit_cast(Ranks, squares);
    return __builtin_bit_cast(
        Both, __builtin_shufflevector(ranks, ranks, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
}

/// The whole board in a lane that has any square.
CHESSRL_INLINE Both if_any(Both squares) { return __builtin_bit_cast(Both, squares != 0); }

#include "games/chess/relation_counter.hpp"
// It needs the text above.
#include "games/chess/pattern_finder.hpp"

static_assert(Relation::cramped == linear_relations && Relation::count == all_relations);
static_assert(PatternTable::count == all_patterns);

}  // namespace

void count_relations(const PieceSets& pieces, RelationCounts& counts) {
    isa::run([&] {
        RelationCounter counter(pieces, counts);
        counter.run();
        if (counts.lists_patterns) PatternFinder(counter, counts).run();
    });
}

}  // namespace chessrl::chess
