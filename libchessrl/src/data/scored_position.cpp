#include <chessrl/data/detail/scored_position.hpp>

namespace chessrl {

std::optional<int> ScoredPosition::ply() const {
    using namespace chess;
    if (other) return std::nullopt;
    const int ply = 2 * (position.move_number() - 1) + position.side_to_move();
    const Bitboard unmoved_pawns =
        (position.pieces(white, pawn) & rank_mask(white, 1)) | (position.pieces(black, pawn) & rank_mask(black, 1));
    if (position.move_number() == 1 && count_bits(unmoved_pawns) < 16 - ply) return std::nullopt;
    return ply;
}

std::optional<chess::Move> winning_capture(const chess::Position& position) {
    using namespace chess;
    constexpr int half_a_pawn = 50;  // a bishop for a knight is an even trade
    MoveList moves;
    Chess::noisy_moves(position, moves);
    for (const Move move : moves) {
        // The static exchange knows only plain moves, so a promotion is judged as its pawn's move.
        const bool wins = move.is_promotion()
                              ? move.promotion() == queen && see_ge(position, Move(move.from(), move.to()), 0)
                              : see_ge(position, move, half_a_pawn);
        if (wins) return move;
    }
    return std::nullopt;
}

bool PositionFilter::keeps(const ScoredPosition& scored) const {
    if (skip_checks && scored.must_respond()) return false;
    if (skip_captures && scored.move && Chess::is_noisy(scored.position, *scored.move)) return false;
    if (guesses_captures() && !scored.move && !scored.other && winning_capture(scored.position)) return false;
    if (min_ply > 0 && scored.ply().value_or(min_ply) < min_ply) return false;
    return keeps_score(scored.score);
}

}  // namespace chessrl
