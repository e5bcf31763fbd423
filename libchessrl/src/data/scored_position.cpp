#include <chessrl/data/scored_position.hpp>

namespace chessrl {

std::optional<int> ScoredPosition::ply() const {
    using namespace chess;
    const int ply = 2 * (position.move_number() - 1) + position.side_to_move();
    const Bitboard unmoved_pawns =
        (position.pieces(white, pawn) & rank_mask(white, 1)) | (position.pieces(black, pawn) & rank_mask(black, 1));
    if (position.move_number() == 1 && count_bits(unmoved_pawns) < 16 - ply) return std::nullopt;
    return ply;
}

bool PositionFilter::keeps(const ScoredPosition& scored) const {
    if (skip_checks && scored.position.checkers() != 0) return false;
    if (skip_captures && scored.move && Chess::is_noisy(scored.position, *scored.move)) return false;
    if (min_ply > 0 && scored.ply().value_or(min_ply) < min_ply) return false;
    return keeps_score(scored.score);
}

}  // namespace chessrl
