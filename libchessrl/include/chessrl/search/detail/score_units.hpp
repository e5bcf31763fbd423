#pragma once

#include <chessrl/models/network.hpp>
#include <chessrl/search/detail/agent.hpp>

// The alpha-beta search prunes by margins of a fixed size, so it converts every evaluator's scores to its own units.

namespace chessrl {

/// The factors from an evaluator's units to the search's, and from those to the units of a `Decision`.
class ScoreUnits {
public:
    /// For an evaluator that has the search's units already.
    ScoreUnits() = default;
    /// For one that scores `own` where the search expects `wanted`. Decisions come back in the evaluator's units. A
    /// difference of a tenth is within the error of measuring it, and is left alone.
    ScoreUnits(std::int64_t own, std::int64_t wanted) {
        if (own == 0 || 10 * std::abs(own - wanted) <= wanted) return;
        to_search_ = std::max<std::int64_t>(one * wanted / own, 1);
        to_decision_ = one * own / wanted;
    }

    /// The same search, with decisions that stay in its own units.
    [[nodiscard]] ScoreUnits with_normalised_decisions() const {
        ScoreUnits units = *this;
        units.to_decision_ = one;
        return units;
    }
    /// The same search, in which a finished game is worth its `margin_score`, and is not simply won or lost.
    [[nodiscard]] ScoreUnits with_margins() const {
        ScoreUnits units = *this;
        units.counts_margins_ = true;
        return units;
    }
    [[nodiscard]] bool counts_margins() const { return counts_margins_; }
    /// Whether the evaluator's scores are larger than the search's.
    [[nodiscard]] bool shrinks() const { return to_search_ < one; }

    [[nodiscard]] CHESSRL_INLINE int to_search(int score) const { return bounded(score * to_search_ / one); }
    /// Mates and the scores of a tablebase have no units.
    [[nodiscard]] int to_decision(int score) const {
        return is_decisive(score) ? score : bounded((score * to_decision_ + (score < 0 ? -one : one) / 2) / one);
    }

private:
    /// The factors are in fixed point, so that no compiler flag can change a search.
    static constexpr std::int64_t one = 1 << 16;

    CHESSRL_INLINE static int bounded(std::int64_t score) {
        return static_cast<int>(std::clamp<std::int64_t>(score, -max_evaluation, max_evaluation));
    }

    std::int64_t to_search_ = one;
    std::int64_t to_decision_ = one;
    bool counts_margins_ = false;
};

/// The margin of a finished game as a score for the mover. The game must have a `typical_margin`.
template <Game G>
int margin_score(const typename G::Position& position) {
    return G::margin(position) * score_per_logit / std::max(G::typical_margin, 1);
}

/// Measures an evaluator by how much its score changes from one of a side's turns to the next, in a fixed sample of
/// random games. That is what the margins are about, and neither an offset nor a bonus for the move affects it.
template <Game G, Evaluator<G> E>
[[gnu::noinline]] ScoreUnits measure_units(E& evaluator) {
    constexpr int games = 16;
    constexpr int plies = 32;
    /// Between the swings of chess and of draughts.
    constexpr int swing_of_unknown_game = 100;

    Random random(1);
    std::int64_t swings = 0;
    std::int64_t count = 0;
    for (int game = 0; game < games; ++game) {
        typename G::Position position = G::start();
        std::int64_t before = 0;
        for (int ply = 0; ply <= plies; ++ply) {
            if (ply % 2 == 0) {
                evaluator.reset(position);
                const std::int64_t score = evaluator.evaluate(position);
                swings += ply > 0 ? std::abs(score - before) : 0;
                count += ply > 0 ? 1 : 0;
                before = score;
            }
            const auto move = ply < plies ? G::random_move(position, random) : std::nullopt;
            if (!move) break;
            position = G::play(position, *move);
        }
    }
    return {swings, count * (G::typical_swing > 0 ? G::typical_swing : swing_of_unknown_game)};
}

}  // namespace chessrl
