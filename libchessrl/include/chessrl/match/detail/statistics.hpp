#pragma once

#include <fmt/format.h>

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace chessrl {

/// Scores of 0 and 1 have no Elo. They, and whatever lies beyond this figure, are given as this figure.
inline constexpr double max_elo = 1200;

/// The Elo difference that predicts a score, held within `max_elo`.
double elo_from_score(double score);
double score_from_elo(double elo);

/// The normal distribution has 95% of its weight within this many standard deviations.
inline constexpr double normal_quantile = 1.959964;
/// The same for Student's t, with one degree of freedom or more.
double student_quantile(std::size_t freedom);

struct Interval {
    double low = 0;
    double high = 0;

    [[nodiscard]] double half_width() const { return (high - low) / 2; }
};

/// One figure from each of several independent runs.
struct Spread {
    std::vector<double> values{};
    /// The mean's 95% interval, if it has one.
    std::optional<Interval> interval{};

    [[nodiscard]] double mean() const;
};

/// The results of game pairs, for the first player.
struct MatchResult {
    int wins = 0;
    int draws = 0;
    int losses = 0;
    /// The number of pairs that brought 0, 1/2, 1, 3/2 and 2 points.
    std::array<int, 5> pairs{};
    /// Among the games, those that each player lost by a crash, a hang, an illegal move or on time.
    std::array<int, 2> forfeits{};
    /// Pairs that repeated an earlier one move for move. They are no new evidence, so nothing else here counts them.
    int repeats = 0;

    /// Each game is 1 for a win, 0 for a draw and -1 for a loss.
    void add_pair(int first, int second);
    MatchResult& operator+=(const MatchResult& other);

    /// For the second player.
    [[nodiscard]] MatchResult reversed() const;

    [[nodiscard]] int games() const { return wins + draws + losses; }
    /// With the repeated ones.
    [[nodiscard]] int pairs_played() const { return games() / 2 + repeats; }
    [[nodiscard]] double score() const;
    /// Of a pair's score. Until ten pairs differ from the commonest result, it counts one more lost and one more won
    /// pair, which keeps a short or one-sided match from claiming certainty.
    [[nodiscard]] double pair_variance() const;
    /// The sum over the pairs of the squared distance of their scores from this one.
    [[nodiscard]] double squares_about(double centre) const;
    /// How far the 95% interval reaches from the score. The two games of a pair share an opening, so pairs are the
    /// samples.
    [[nodiscard]] double score_margin() const;
    /// That interval, held within 0 and 1.
    [[nodiscard]] Interval score_interval() const;
    [[nodiscard]] double elo() const { return elo_from_score(score()); }
    [[nodiscard]] double elo_low() const { return elo_from_score(score_interval().low); }
    [[nodiscard]] double elo_high() const { return elo_from_score(score_interval().high); }

    /// The score's lead over the spread of the results, on Van den Bergh's scale.
    [[nodiscard]] double normalised_elo() const;
    /// Whether the games bound the Elo on both sides. If not, an end of the interval is `max_elo`, and is no
    /// measurement.
    [[nodiscard]] bool elo_is_bounded() const { return elo_low() > -max_elo && elo_high() < max_elo; }

    [[nodiscard]] std::string summary() const;
};

/// The scores of several players that were drawn at random, as by a seed, each from openings of its own. The interval
/// is that of the mean score of all such players, and needs two matches.
Spread spread_of_scores(std::span<const MatchResult> matches);

/// The same for figures that were each measured to within a margin. The interval is Student's, and is never narrower
/// than those margins alone would make it.
Spread spread_of(std::vector<double> values, std::span<const double> margins);

}  // namespace chessrl

template <>
struct fmt::formatter<chessrl::MatchResult> : fmt::formatter<std::string_view> {
    auto format(const chessrl::MatchResult& result, fmt::format_context& context) const {
        return fmt::formatter<std::string_view>::format(result.summary(), context);
    }
};
