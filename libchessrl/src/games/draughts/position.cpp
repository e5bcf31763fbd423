#include <chessrl/core/error.hpp>
#include <chessrl/games/draughts/detail/position.hpp>

namespace chessrl::draughts {
namespace {

template <class R>
constexpr Bitboard home_ranks(Color color) {
    Bitboard ranks = 0;
    for (int rank = 0; rank < R::per_rank - 1; ++rank) ranks |= rank_mask<R>(color, rank);
    return ranks;
}

}  // namespace

template <class R>
PositionOf<R>::PositionOf() : PositionOf({home_ranks<R>(white), home_ranks<R>(black)}, 0, white) {}

template <class R>
PositionOf<R>::PositionOf(std::array<Bitboard, 2> colors, Bitboard kings, Color side_to_move, int king_plies,
                          int move_number)
    : colors_(colors), kings_(kings), king_plies_(king_plies), move_number_(move_number), side_(side_to_move) {
    constexpr int max_counter = 1'000'000;
    const Bitboard all = colors[white] | colors[black];
    if ((colors[white] & colors[black]) != 0 || (all & ~R::board) != 0 || (kings & ~all) != 0) {
        fail("every piece needs one colour and a dark square of its own");
    }
    for (const Color color : {white, black}) {
        const char* name = color == white ? "White" : "Black";
        if (count_bits(colors[color]) > R::max_pieces_per_side)
            fail("{} has more than {} pieces", name, R::max_pieces_per_side);
        if ((pieces(color, man) & last_rank<R>(color)) != 0)
            fail("{} has a man on the last rank, where it would be a king", name);
    }
    if (king_plies < 0 || king_plies > max_counter || move_number < 1 || move_number > max_counter) {
        fail("a move counter is outside 0 to {}", max_counter);
    }
}

template class PositionOf<RussianRules>;
template class PositionOf<InternationalRules>;

}  // namespace chessrl::draughts
