#pragma once

#include <chessrl/games/chess/chess.hpp>

namespace chessrl {

/// A chess position with an engine's score and the result of its game: what an evaluation network is trained on.
struct ScoredPosition {
    /// A mate in n plies scores this less n, and being mated scores the negative, as in the search.
    static constexpr int mate_score = 32000;
    /// Scores from here to `mate_score` are mates.
    static constexpr int least_mate_score = 31000;

    chess::Position position{};
    /// The move that was played, if the format has it. It is legal.
    std::optional<chess::Move> move{};
    /// In centipawns, for the side to move.
    std::int16_t score = 0;
    /// Never `unfinished`. A format that does not know the colours gives the mover as White.
    Result result = Result::draw;

    /// From the move number. None where that is 1 and the pawns show otherwise, as when a file has dropped its
    /// counters.
    [[nodiscard]] std::optional<int> ply() const;
    /// Whether `next` is the position after this one's move, in a game with the same result.
    [[nodiscard]] bool leads_to(const ScoredPosition& next) const {
        return move && result == next.result && position.after(*move) == next.position;
    }

    bool operator==(const ScoredPosition&) const = default;
};

/// The usual ways to leave out positions whose static evaluation says little. By default it keeps all.
struct PositionFilter {
    bool skip_checks = false;
    /// Positions where the move played is a capture or a promotion. Those with no move are kept.
    bool skip_captures = false;
    /// Positions before this ply. Those with no `ply()` are kept.
    int min_ply = 0;
    /// Positions whose score is further from zero than this. Zero is no limit.
    int max_score = 0;

    [[nodiscard]] bool keeps(const ScoredPosition& scored) const;
    [[nodiscard]] bool keeps_score(int score) const { return max_score == 0 || std::abs(score) <= max_score; }
};

}  // namespace chessrl
