#include <chessrl/core/math.hpp>
#include <chessrl/match/statistics.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace chessrl {

double elo_from_score(double score) {
    if (score <= 0 || score >= 1) return score <= 0 ? -max_elo : max_elo;
    return std::clamp(400 * std::log10(score / (1 - score)), -max_elo, max_elo);
}

double score_from_elo(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

double Spread::mean() const {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> Spread::margin() const {
    if (values.size() < 2) return std::nullopt;
    const auto freedom = static_cast<double>(values.size() - 1);
    // From six degrees of freedom on, the Cornish-Fisher expansion is right to three digits.
    constexpr std::array quantiles{12.706, 4.303, 3.182, 2.776, 2.571};
    const double quantile = values.size() - 2 < quantiles.size()
                                ? quantiles[values.size() - 2]
                                : 1.959964 + (2.3723 + (2.8225 + 2.5558 / freedom) / freedom) / freedom;
    const double centre = mean();
    double squares = 0;
    for (const double value : values) squares += (value - centre) * (value - centre);
    return quantile * std::sqrt(squares / freedom / (freedom + 1));
}

MatchResult& MatchResult::operator+=(const MatchResult& other) {
    wins += other.wins;
    draws += other.draws;
    losses += other.losses;
    repeats += other.repeats;
    for (const int player : {0, 1}) forfeits[player] += other.forfeits[player];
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
    constexpr int enough_variety = 10;
    const int extra = games() / 2 - std::ranges::max(pairs) < enough_variety ? 1 : 0;
    KahanSum squares;
    for (int halves = 0; halves <= 4; ++halves) {
        const double deviation = halves / 4.0 - score();
        squares.add((pairs[halves] + (halves % 4 == 0 ? extra : 0)) * deviation * deviation);
    }
    return squares.value() / (games() / 2.0 + extra);
}

double MatchResult::normalised_elo() const {
    return (score() - 0.5) / std::sqrt(2 * pair_variance()) * 800 / std::numbers::ln10;
}

double MatchResult::score_margin() const {
    return games() == 0 ? 0.5 : 1.959964 * std::sqrt(pair_variance() / (games() / 2.0));
}

std::string MatchResult::summary() const {
    if (games() == 0) return "no games";
    const bool has_low = elo_low() > -max_elo;
    const bool has_high = elo_high() < max_elo;
    std::string text = fmt::format("+{} ={} -{}, score {:.1f}%, Elo ", wins, draws, losses, 100 * score());
    if (has_low && has_high) {
        text += fmt::format("{:+.0f} (95% interval {:+.0f} to {:+.0f})", elo(), elo_low(), elo_high());
    } else if (has_low) {
        text += fmt::format("{:+.0f} or more (the 95% interval has no upper end)", elo_low());
    } else if (has_high) {
        text += fmt::format("{:+.0f} or less (the 95% interval has no lower end)", elo_high());
    } else {
        text += "unknown (too few games for a 95% interval)";
    }
    if (forfeits != std::array{0, 0}) text += fmt::format("; {} lost and {} won by forfeit", forfeits[0], forfeits[1]);
    if (repeats > 0) text += fmt::format("; {} repeated {} not counted", repeats, repeats == 1 ? "pair" : "pairs");
    return text;
}

}  // namespace chessrl
