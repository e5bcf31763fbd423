#include <chessrl/core/math.hpp>
#include <chessrl/match/statistics.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {

double elo_from_score(double score) {
    const double inside = std::clamp(score, 1.0 / 1001, 1000.0 / 1001);
    return 400 * std::log10(inside / (1 - inside));
}

double score_from_elo(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

MatchResult& MatchResult::operator+=(const MatchResult& other) {
    wins += other.wins;
    draws += other.draws;
    losses += other.losses;
    for (std::size_t halves = 0; halves < pairs.size(); ++halves) pairs[halves] += other.pairs[halves];
    return *this;
}

void MatchResult::add_pair(int first, int second) {
    for (const int game : {first, second}) {
        wins += game > 0 ? 1 : 0;
        draws += game == 0 ? 1 : 0;
        losses += game < 0 ? 1 : 0;
    }
    ++pairs.at(first + second + 2);
}

double MatchResult::score() const { return games() == 0 ? 0.5 : (wins + 0.5 * draws) / games(); }

double MatchResult::pair_variance() const {
    KahanSum squares;
    for (int halves = 0; halves <= 4; ++halves) {
        const double deviation = halves / 4.0 - score();
        squares.add((pairs[halves] + (halves % 4 == 0 ? 1 : 0)) * deviation * deviation);
    }
    return squares.value() / (games() / 2.0 + 1);
}

double MatchResult::score_margin() const {
    return games() == 0 ? 0.5 : 1.959964 * std::sqrt(pair_variance() / (games() / 2.0));
}

std::string MatchResult::summary() const {
    return fmt::format("+{} ={} -{}, score {:.1f}%, Elo {:+.0f} (95% interval {:+.0f} to {:+.0f})", wins, draws, losses,
                       100 * score(), elo(), elo_low(), elo_high());
}

}  // namespace chessrl
