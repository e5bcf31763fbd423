#include <chessrl/core/error.hpp>
#include <chessrl/games/draughts/detail/position.hpp>

namespace chessrl::draughts {
namespace {

constexpr Bitboard home_ranks(Color color) { return rank_mask(color, 0) | rank_mask(color, 1) | rank_mask(color, 2); }

}  // namespace

Position::Position() : Position({home_ranks(white), home_ranks(black)}, 0, white) {}

Position::Position(std::array<Bitboard, 2> colors, Bitboard kings, Color side_to_move, int king_plies, int move_number)
    : colors_(colors), kings_(kings), king_plies_(king_plies), move_number_(move_number), side_(side_to_move) {
    constexpr int max_counter = 1'000'000;
    const Bitboard all = colors[white] | colors[black];
    if ((colors[white] & colors[black]) != 0 || (all & ~board) != 0 || (kings & ~all) != 0) {
        fail("every piece needs one colour and a dark square of its own");
    }
    for (const Color color : {white, black}) {
        const char* name = color == white ? "White" : "Black";
        if (count_bits(colors[color]) > max_pieces_per_side)
            fail("{} has more than {} pieces", name, max_pieces_per_side);
        if ((pieces(color, man) & rank_mask(color, 7)) != 0)
            fail("{} has a man on the last rank, where it would be a king", name);
    }
    if (king_plies < 0 || king_plies > max_counter || move_number < 1 || move_number > max_counter) {
        fail("a move counter is outside 0 to {}", max_counter);
    }
}

}  // namespace chessrl::draughts
