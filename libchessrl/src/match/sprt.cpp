#include <chessrl/core/error.hpp>
#include <chessrl/match/sprt.hpp>

#include <cmath>

namespace chessrl {

void Sprt::check() const {
    const bool ordered = -1000 <= elo0 && elo0 < elo1 && elo1 <= 1000;
    if (!ordered) fail("a sequential test needs two Elo bounds from -1000 to 1000, the lower first");
    const bool likely = error > 0 && error < 0.5;
    if (!likely) fail("a sequential test's error must be between 0 and 0.5, not {}", error);
}

double Sprt::llr(const MatchResult& result) const {
    const double low = score_from_elo(elo0);
    const double high = score_from_elo(elo1);
    return result.games() / 2.0 * (high - low) * (result.score() - (low + high) / 2) / result.pair_variance();
}

double Sprt::bound() const { return std::log((1 - error) / error); }

Sprt::Verdict Sprt::verdict(const MatchResult& result) const {
    const double ratio = llr(result);
    if (std::abs(ratio) < bound()) return Verdict::open;
    return ratio > 0 ? Verdict::h1 : Verdict::h0;
}

}  // namespace chessrl
