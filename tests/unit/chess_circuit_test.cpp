// Each signal of the chess network against its formula, stated with the rules' own bitboards.

#include <numeric>

#include "circuit_support.hpp"

namespace chessrl::test::bitboards {

using namespace chess;

/// The side's pieces that attack a square. The waiter's attacks pass through the mover's king.
static Bitboard attackers(const Position& position, Color side, Square square) {
    const Bitboard lifted = side == position.side_to_move() ? 0 : position.pieces(!side, king);
    return position.attackers(square, position.occupied() ^ lifted) & position.pieces(side);
}

static std::vector<int> gains(const Position& position, Color attacker) {
    std::vector<int> found{0};
    for (const Square square : each(position.pieces(!attacker))) {
        int cheapest = piece_values[queen];
        for (const Square from : each(attackers(position, attacker, square) & ~position.pieces(king))) {
            cheapest = std::min(cheapest, piece_values[position.kind_at(from)]);
        }
        const int price = attackers(position, !attacker, square) != 0 ? cheapest : 0;
        if (attackers(position, attacker, square) != 0)
            found.push_back(std::max(0, piece_values[position.kind_at(square)] - price));
    }
    return found;
}

static double flights(const Position& position) {
    return std::ranges::count_if(GameState<Chess>(position).legal_moves(), [&](Move move) {
        return position.kind_at(move.from()) == king && move.flag() == Move::plain;
    });
}

static double placement(const Position& position) {
    int points = 0;
    Chess::for_each_piece(position, [&](Placed piece) {
        const int file = piece.square % 8;
        const int rank = Chess::view(piece.color, piece.square) / 8;
        const int ring = std::min({file, 7 - file, rank, 7 - rank});
        const std::array by_kind{2 * (rank - 1) * (rank - 1), 8 * ring, 8 * ring, 2 * ring, 2 * ring, 0};
        points += (piece.color == position.side_to_move() ? 1 : -1) * by_kind[piece.kind];
    });
    return points;
}

static double freedom(const Position& position) {
    const Square own = position.king_square(position.side_to_move());
    const Square other = position.king_square(!position.side_to_move());
    const int distance = std::abs(file_of(own) - file_of(other)) + std::abs(rank_of(own) - rank_of(other));
    const int room = std::min(file_of(own), 7 - file_of(own)) + std::min(rank_of(own), 7 - rank_of(own));
    return Chess::material(position) <= -500 ? 6 * flights(position) + 4 * distance + 4 * room : 0;
}

/// Whether a piece other than the king has a move that would be legal if it were not pinned. En passant is left out.
static bool has_piece_move(const Position& position) {
    const Color us = position.side_to_move();
    Bitboard wanted = position.checkers() == 0 ? ~position.pieces(us) : 0;
    for (const Square checker : each(position.checkers()))
        wanted |= bit(checker) | between(checker, position.king_square(us));
    Bitboard reach = 0;
    for (const Square from : each(position.pieces(us) & ~position.pieces(king))) {
        if (position.kind_at(from) != pawn) {
            reach |= attacks(position.kind_at(from), from, position.occupied());
            continue;
        }
        const Bitboard step = shift(bit(from), forward(us)) & ~position.occupied();
        reach |= step | (shift(step & rank_mask(us, 2), forward(us)) & ~position.occupied()) |
                 (pawn_attacks(us, from) & position.pieces(!us));
    }
    return (reach & wanted) != 0;
}

static auto trapped(bool in_check) {
    return [in_check](const Position& position) {
        return (position.checkers() != 0) == in_check && flights(position) == 0 && !has_piece_move(position) ? 1 : 0;
    };
}

TEST(ChessCircuits, AreTheirFormulas) {
    // Whole games, and from many more the positions where the king cannot move.
    std::vector<Position> positions;
    for_random_positions<Chess>(10, 1, [&](const GameState<Chess>& game) { positions.push_back(game.position()); });
    for_random_positions<Chess>(300, 2, [&](const GameState<Chess>& game) {
        if (game.plies() > 30 && flights(game.position()) == 0) positions.push_back(game.position());
    });
    ASSERT_GT(positions.size(), 3000);

    const auto hanging = [](const Position& position) {
        return std::ranges::max(gains(position, position.side_to_move()));
    };
    const auto threats = [](const Position& position) {
        const std::vector<int> all = gains(position, !position.side_to_move());
        return std::accumulate(all.begin(), all.end(), 0.0);
    };
    Probe<Chess> probe("default");
    probe.expect(probe.signal("placement"), positions, placement);
    probe.expect(probe.signal("hanging"), positions, hanging);
    probe.expect(probe.signal("threats"), positions, threats);
    probe.expect(probe.signal("check"), positions,
                 [](const Position& position) { return position.checkers() != 0 ? 1 : 0; });
    probe.expect(probe.signal("flights"), positions, flights);
    probe.expect(probe.signal("mate"), positions, trapped(true));
    probe.expect(probe.signal("stalemate"), positions, trapped(false));
    probe.expect_output(positions, [&](const Position& position) {
        const int material = Chess::material(position);
        return material + placement(position) + hanging(position) - threats(position) / 16 + freedom(position) +
               trapped(false)(position) * std::max(-material, 0) - 16384 * trapped(true)(position);
    });
    for (const Position& position : positions) {
        const bool ends = trapped(true)(position) + trapped(false)(position) > 0 && position.en_passant() == no_square;
        ASSERT_TRUE(!ends || count_legal_moves(position) == 0) << to_fen(position);
    }
}

}  // namespace chessrl::test::bitboards
