#pragma once

#include <chessrl/data/detail/views.hpp>
#include <chessrl/games/detail/record_reader.hpp>

namespace chessrl {

/// What the comments of one game say of its positions.
struct CommentScores {
    /// For each position, the last one included, its score for the side to move.
    std::vector<std::optional<std::int16_t>> scores;
    /// The view that they were read with, if there are any.
    std::optional<LabelView> view{};
};

/// Reads every kind of comment that docs/data.md lists. `view` replaces the one that is usual for each kind.
CommentScores read_comment_scores(const RawRecord& record, const GameState<Chess>& game, std::optional<LabelView> view);

/// A comment in Lichess's way, which stands before the position's own move. `score` is for the mover.
std::string score_comment(int score, Color mover);

}  // namespace chessrl
