#include <chessrl/core/detail/math.hpp>
#include <chessrl/match/detail/statistics.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace chessrl {
namespace {

Interval score_range(double centre, double margin) {
    return {std::max(centre - margin, 0.0), std::min(centre + margin, 1.0)};
}

bool has_little_variety(const MatchResult& result) {
    constexpr int enough_variety = 10;
    return result.games() / 2 - std::ranges::max(result.pairs) < enough_variety;
}

MatchResult sum_of(std::span<const MatchResult> matches) {
    MatchResult total;
    for (const MatchResult& match : matches) total += match;
    return total;
}

}  // namespace

double elo_from_score(double score) {
    if (score <= 0 || score >= 1) return score <= 0 ? -max_elo : max_elo;
    return std::clamp(400 * std::log10(score / (1 - score)), -max_elo, max_elo);
}

double score_from_elo(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

double Spread::mean() const {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double student_quantile(std::size_t freedom) {
    constexpr std::array quantiles{12.706, 4.303, 3.182, 2.776, 2.571};
    if (freedom <= quantiles.size()) return quantiles.at(freedom - 1);
    // From six degrees of freedom on, the Cornish-Fisher expansion is right to three digits.
    const auto n = static_cast<double>(freedom);
    return normal_quantile + (2.3723 + (2.8225 + 2.5558 / n) / n) / n;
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

MatchResult MatchResult::reversed() const {
    MatchResult other = *this;
    std::swap(other.wins, other.losses);
    std::ranges::reverse(other.pairs);
    std::ranges::reverse(other.forfeits);
    return other;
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

double MatchResult::squares_about(double centre) const {
    KahanSum squares;
    for (int halves = 0; halves <= 4; ++halves) {
        const double deviation = halves / 4.0 - centre;
        squares.add(pairs[halves] * deviation * deviation);
    }
    return squares.value();
}

double MatchResult::pair_variance() const {
    const int extra = has_little_variety(*this) ? 1 : 0;
    MatchResult padded = *this;
    padded.pairs.front() += extra;
    padded.pairs.back() += extra;
    return padded.squares_about(score()) / (games() / 2.0 + extra);
}

double MatchResult::normalised_elo() const {
    return (score() - 0.5) / std::sqrt(2 * pair_variance()) * 800 / std::numbers::ln10;
}

double MatchResult::score_margin() const {
    constexpr int enough_pairs = 50;
    const int count = games() / 2;
    if (count == 0) return 0.5;
    // The variance of a short match is only an estimate, which made-up pairs or else Student's t allow for.
    if (count < enough_pairs && !has_little_variety(*this))
        return student_quantile(count - 1) * std::sqrt(pair_variance() / (count - 1));
    return normal_quantile * std::sqrt(pair_variance() / count);
}

Interval MatchResult::score_interval() const { return score_range(score(), score_margin()); }

Spread spread_of(std::vector<double> values, std::span<const double> margins) {
    Spread spread{std::move(values)};
    const auto count = static_cast<double>(spread.values.size());
    if (count < 2) return spread;
    const double mean = spread.mean();
    double squares = 0;
    for (const double value : spread.values) squares += (value - mean) * (value - mean);
    const double margin =
        std::max(student_quantile(spread.values.size() - 1) * std::sqrt(squares / (count - 1) / count),
                 std::sqrt(std::inner_product(margins.begin(), margins.end(), margins.begin(), 0.0)) / count);
    spread.interval = {mean - margin, mean + margin};
    return spread;
}

Spread spread_of_scores(std::span<const MatchResult> matches) {
    std::vector<double> scores;
    for (const MatchResult& match : matches) scores.push_back(match.score());
    Spread spread = spread_of(scores, {});
    if (!spread.interval) return spread;
    // A few scores may agree by chance, and the mean is never surer than all their games make it.
    spread.interval =
        score_range(spread.mean(), std::max(spread.interval->half_width(), sum_of(matches).score_margin()));
    return spread;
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
