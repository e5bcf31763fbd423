#include <chessrl/core/error.hpp>
#include <chessrl/match/detail/ladder.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {
namespace {

/// The strength from `low` to `high` that expects the points that were scored, by bisection.
double likeliest_strength(const LadderResult& result, double low, double high) {
    while (high - low > 1) {
        const double middle = (low + high) / 2;
        double surplus = 0;
        for (const auto& [rung, played] : result.rungs)
            surplus += played.games() * (played.score() - score_from_elo(middle - rung));
        (surplus > 0 ? low : high) = middle;
    }
    return low;
}

}  // namespace

std::optional<LadderResult::Estimate> LadderResult::estimate() const {
    MatchResult near;
    double rung_sum = 0;
    for (const auto& [rung, played] : rungs) {
        if (std::abs(played.score() - 0.5) > 0.25) continue;
        near += played;
        rung_sum += static_cast<double>(rung) * played.games();
    }
    if (near.games() == 0) return std::nullopt;
    const double mean_rung = rung_sum / near.games();
    const auto end_at = [&](double elo) {
        return std::abs(elo) < max_elo ? std::optional(mean_rung + elo) : std::nullopt;
    };
    return Estimate{mean_rung + near.elo(), end_at(near.elo_low()), end_at(near.elo_high())};
}

LadderResult climb(const std::function<MatchResult(int, int)>& play, int pairs, const Ladder& ladder) {
    constexpr int longest_jump = 400;
    if (pairs < 1) fail("pairs must be at least 1, not {}", pairs);
    if (ladder.step < 1 || ladder.highest < ladder.lowest) fail("the ladder has no rungs");
    LadderResult result;
    double strength = (ladder.lowest + ladder.highest) / 2.0;
    for (int done = 0; done < pairs;) {
        const auto steps = static_cast<int>(std::lround((strength - ladder.lowest) / ladder.step));
        const int rung = std::clamp(ladder.lowest + steps * ladder.step, ladder.lowest, ladder.highest);
        // Rounds grow, so that few games go into finding the range, and few rungs share the rest.
        const int round = std::min(pairs - done, std::max(4, done / 4 * 2));
        const MatchResult played = play(rung, round);
        if (played.games() == 0) break;
        result.rungs[rung] += played;
        done += round;
        strength = likeliest_strength(result, rung - longest_jump, rung + longest_jump);
    }
    return result;
}

}  // namespace chessrl
