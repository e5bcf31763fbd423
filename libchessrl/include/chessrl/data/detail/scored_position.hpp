#pragma once

#include <chessrl/games/chess/chess.hpp>
#include <chessrl/games/detail/any_game.hpp>

namespace chessrl {

/// A position with an engine's score, the result of its game, or both: what an evaluation network is trained on.
struct ScoredPosition {
    /// A mate in n plies scores this less n, and being mated scores the negative, as in the search.
    static constexpr int mate_score = 32000;
    /// Scores from here to `mate_score` are mates.
    static constexpr int least_mate_score = 31000;

    /// These two are only for chess.
    chess::Position position{};
    /// The move that was played, if the format has it. It is legal.
    std::optional<chess::Move> move{};
    /// In centipawns, for the side to move. It is 0 without `has_score`.
    std::int16_t score = 0;
    /// `unfinished` if it is not known. A format that does not know the colours gives the mover as White.
    Result result = Result::draw;
    bool has_score = true;
    /// In any other game: a game that starts at the position, and has no move.
    std::shared_ptr<const GameInProgress> other{};

    template <Game G>
    static ScoredPosition of(const typename G::Position& position, int score, Result result = Result::unfinished) {
        ScoredPosition scored{.score = static_cast<std::int16_t>(score), .result = result};
        if constexpr (std::is_same_v<G, Chess>) {
            scored.position = position;
        } else {
            scored.other = std::make_shared<GameInProgressOf<G>>(GameState<G>(position));
        }
        return scored;
    }
    /// It must be of that game.
    template <Game G>
    [[nodiscard]] const typename G::Position& as() const {
        if constexpr (std::is_same_v<G, Chess>) {
            return position;
        } else {
            return dynamic_cast<const GameInProgressOf<G>&>(*other).state().position();
        }
    }

    [[nodiscard]] Color mover() const { return other ? other->side_to_move() : position.side_to_move(); }
    /// In chess, whether the mover is in check.
    [[nodiscard]] bool must_respond() const { return other ? other->must_respond() : position.checkers() != 0; }
    [[nodiscard]] std::size_t piece_count() const {
        return other ? other->pieces().size() : count_bits(position.occupied());
    }
    [[nodiscard]] std::uint64_t hash() const { return other ? other->hash() : Chess::hash(position); }
    [[nodiscard]] std::string text() const { return other ? other->position() : Chess::format_position(position); }
    [[nodiscard]] bool has_result() const { return result != Result::unfinished; }
    /// From the move number. None where that is 1 and the pawns show otherwise, as when a file has dropped its
    /// counters.
    [[nodiscard]] std::optional<int> ply() const;
    /// Whether `next` is the position after this one's move, in a game with the same result, and with a score if this
    /// has one.
    [[nodiscard]] bool leads_to(const ScoredPosition& next) const {
        return move && result == next.result && has_score == next.has_score && position.after(*move) == next.position;
    }

    bool operator==(const ScoredPosition&) const = default;
};

/// A capture that wins material by static exchange, or a promotion to a queen on a safe square, if there is one.
/// Where a file has no move, this shows that a position is not quiet.
std::optional<chess::Move> winning_capture(const chess::Position& position);

/// The usual ways to leave out positions whose static evaluation says little. By default it keeps all.
struct PositionFilter {
    bool skip_checks = false;
    /// Positions where the move played is a capture or a promotion. Where the move is not known, those that have
    /// a `winning_capture`.
    bool skip_captures = false;
    /// Positions before this ply. Those with no `ply()` are kept.
    int min_ply = 0;
    /// Positions whose score is further from zero than this. Zero is no limit.
    int max_score = 0;
    /// Whether the files that lack moves or plies have been filtered already, so that neither filter applies to them.
    bool prefiltered = false;

    [[nodiscard]] bool keeps(const ScoredPosition& scored) const;
    [[nodiscard]] bool guesses_captures() const { return skip_captures && !prefiltered; }
    [[nodiscard]] bool needs_plies() const { return min_ply > 0 && !prefiltered; }
    [[nodiscard]] bool keeps_score(int score) const { return max_score == 0 || std::abs(score) <= max_score; }
};

}  // namespace chessrl
