#include <chessrl/core/detail/math.hpp>
#include <chessrl/models/evaluators/detail/heuristic.hpp>

namespace chessrl {
namespace {

/// The weight doubles with each ring inwards.
int centre_weight(std::uint64_t cells) {
    return count_bits(cells) + count_bits(cells & 0x007E7E7E7E7E7E00) + 2 * count_bits(cells & 0x00003C3C3C3C0000) +
           4 * count_bits(cells & 0x0000001818000000);
}

int space_of(const chess::Position& position, Color color) {
    using namespace chess;
    Bitboard attacked = 0;
    for (const Square from : each(position.pieces(color))) {
        const Kind kind = position.kind_at(from);
        attacked |= kind == pawn ? pawn_attacks(color, from) : attacks(kind, from, position.occupied());
    }
    return centre_weight(attacked);
}

int space_of(const draughts::Position& position, Color color) {
    std::uint64_t held = 0;
    draughts::for_each_bit(position.pieces(color), [&](draughts::Bitboard piece) {
        held |= std::uint64_t{1} << Draughts::cell(draughts::lowest(piece));
    });
    return centre_weight(held);
}

/// `passed` is the position with the other side to move.
template <Game G>
PositionalTerms terms_of(const typename G::Position& position, const typename G::Position& passed, int phase) {
    const Color us = position.side_to_move();
    return {space_of(position, us) - space_of(position, !us), std::min(phase, PositionalTerms::full_phase),
            static_cast<int>(G::count_moves(position)) - static_cast<int>(G::count_moves(passed))};
}

}  // namespace

PositionalTerms positional_terms(const chess::Position& position) {
    using namespace chess;
    return isa::run([&] {
        const int phase = count_bits(position.pieces(knight) | position.pieces(bishop)) +
                          2 * count_bits(position.pieces(rook)) + 4 * count_bits(position.pieces(queen));
        return terms_of<Chess>(position, position.after_pass(), phase);
    });
}

PositionalTerms positional_terms(const draughts::Position& position) {
    const draughts::Position passed({position.pieces(white), position.pieces(black)},
                                    position.pieces(white, draughts::king) | position.pieces(black, draughts::king),
                                    !position.side_to_move());
    return terms_of<Draughts>(position, passed, count_bits(position.pieces(white) | position.pieces(black)));
}

float heuristic_value(int material, const PositionalTerms& terms) {
    const float space = static_cast<float>(terms.space * terms.phase) / (8 * PositionalTerms::full_phase);
    return math::tanh((static_cast<float>(material) / 100 + 0.1F * space + 0.05F * static_cast<float>(terms.mobility)) /
                      8);
}

#define CHESSRL_DEFINE(G) template float heuristic_value<G>(const G::Position&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
