#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/match/detail/sprt.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace chessrl {

namespace {

/// A number for each score of a pair: 0, 1/4, 1/2, 3/4 and 1.
using ByPairScore = std::array<double, 5>;

ByPairScore for_each_pair_score(const auto& value_at) {
    ByPairScore values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = value_at(i, static_cast<double>(i) / 4);
    return values;
}

double expectation(const ByPairScore& chances, const ByPairScore& values) {
    return std::inner_product(chances.begin(), chances.end(), values.begin(), 0.0);
}

/// Of the chances under which `values` have a mean of zero, those that make the `observed` shares likeliest. They are
/// observed / (1 + t value) for one Lagrange multiplier t, which bisection finds.
ByPairScore likeliest_with_zero_mean(const ByPairScore& observed, const ByPairScore& values) {
    const auto chances_at = [&](double t) {
        return for_each_pair_score([&](std::size_t i, double /*score*/) { return observed[i] / (1 + t * values[i]); });
    };
    const auto [least, most] = std::ranges::minmax(values);
    if (least >= 0 || most <= 0) return observed;
    double low = -1 / most;
    double high = -1 / least;
    for (int halving = 0; halving < 44; ++halving) {
        const double middle = (low + high) / 2;
        (expectation(chances_at(middle), values) > 0 ? low : high) = middle;
    }
    return chances_at((low + high) / 2);
}

ByPairScore likeliest_at_logistic_elo(const ByPairScore& observed, double elo) {
    const double mean = score_from_elo(elo);
    return likeliest_with_zero_mean(observed,
                                    for_each_pair_score([&](std::size_t, double score) { return score - mean; }));
}

/// Here the condition is that (mean - 1/2) / deviation has a given value. It is not linear in the chances, so this
/// makes it linear around each solution in turn.
ByPairScore likeliest_at_normalised_elo(const ByPairScore& observed, double elo) {
    const double ratio = elo * std::numbers::sqrt2 * std::numbers::ln10 / 800;
    ByPairScore chances{0.2, 0.2, 0.2, 0.2, 0.2};
    for (int round = 0; round < 10; ++round) {
        const double mean = expectation(chances, for_each_pair_score([](std::size_t, double score) { return score; }));
        const ByPairScore squares =
            for_each_pair_score([&](std::size_t, double score) { return (score - mean) * (score - mean); });
        const double deviation = std::sqrt(expectation(chances, squares));
        chances = likeliest_with_zero_mean(observed, for_each_pair_score([&](std::size_t i, double score) {
                                               return score - 0.5 - ratio * (deviation + squares[i] / deviation) / 2;
                                           }));
    }
    return chances;
}

}  // namespace

Sprt::Scale Sprt::parse_scale(std::string_view name) {
    if (name == "normalised" || name == "normalized") return Scale::normalised;
    if (name != "logistic") fail("a sequential test's Elo is logistic or normalised, not {}", quote(name));
    return Scale::logistic;
}

void Sprt::check() const {
    const bool ordered = -1000 <= elo0 && elo0 < elo1 && elo1 <= 1000;
    if (!ordered) fail("a sequential test needs two Elo bounds from -1000 to 1000, the lower first");
    const bool likely = error > 0 && error < 0.5;
    if (!likely) fail("a sequential test's error must be between 0 and 0.5, not {}", error);
}

double Sprt::llr(const MatchResult& result) const {
    if (result.games() == 0) return 0;
    // A result that has not come up counts as a thousandth of a pair, as in Fishtest, so that every bound can be met.
    const ByPairScore counts =
        for_each_pair_score([&](std::size_t i, double) { return std::max<double>(result.pairs[i], 1e-3); });
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    const ByPairScore observed = for_each_pair_score([&](std::size_t i, double) { return counts[i] / total; });

    const auto likeliest = scale == Scale::logistic ? likeliest_at_logistic_elo : likeliest_at_normalised_elo;
    const ByPairScore low = likeliest(observed, elo0);
    const ByPairScore high = likeliest(observed, elo1);
    return expectation(counts, for_each_pair_score([&](std::size_t i, double) { return std::log(high[i] / low[i]); }));
}

double Sprt::bound() const { return std::log((1 - error) / error); }

Sprt::Verdict Sprt::verdict(const MatchResult& result) const {
    const double ratio = llr(result);
    if (std::abs(ratio) < bound()) return Verdict::open;
    return ratio > 0 ? Verdict::h1 : Verdict::h0;
}

}  // namespace chessrl
