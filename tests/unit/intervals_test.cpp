// Every 95% interval that the product prints, against simulated games whose true result is known.
// CHESSRL_THOROUGH=1 runs twenty times the trials, and prints how often each interval covers the truth.

#include <gtest/gtest.h>

#include <chessrl/match/detail/comparison.hpp>
#include <chessrl/match/detail/ladder.hpp>
#include <chessrl/match/detail/round_robin.hpp>
#include <chessrl/match/detail/score.hpp>

#include <cmath>
#include <cstdlib>

namespace chessrl::test {
namespace {

/// A pair of games with this expected score. Between equals two games in five are drawn. In one pair in four, the
/// opening makes both games end alike.
std::array<int, 2> drawn_pair(double score, Random& random) {
    const double draws = 0.8 * std::min(score, 1 - score);
    const auto game = [&] {
        const double roll = random.uniform();
        return roll < draws ? 0 : roll < score + draws / 2 ? 1 : -1;
    };
    const int first = game();
    return {first, random.below(4) == 0 ? first : game()};
}

MatchResult drawn_match(double score, int pairs, Random& random) {
    MatchResult result;
    for (int pair = 0; pair < pairs; ++pair) {
        const auto [first, second] = drawn_pair(score, random);
        result.add_pair(first, second);
    }
    return result;
}

bool holds(const Interval& interval, double truth, double least = 0) {
    EXPECT_TRUE(least <= interval.low && interval.low < interval.high && interval.high <= 1);
    return interval.low <= truth && truth <= interval.high;
}

bool holds(std::optional<double> low, std::optional<double> high, double truth) {
    return low.value_or(-HUGE_VAL) <= truth && truth <= high.value_or(HUGE_VAL);
}

/// `trial` says whether one interval held the truth, or nothing if there was no interval. Few or one-sided games have
/// so few outcomes that an interval must cover more than 95%. With ample games it must not.
void expect_coverage(const std::string& what, int trials, bool is_ample, const auto& trial) {
    const bool is_thorough = std::getenv("CHESSRL_THOROUGH") != nullptr;
    Random random(is_thorough ? 2 : 1);
    double counted = 0;
    double covered = 0;
    for (int left = trials * (is_thorough ? 20 : 1); left > 0; --left) {
        const std::optional<bool> held = trial(random);
        counted += held ? 1 : 0;
        covered += held.value_or(false) ? 1 : 0;
    }
    const double luck = 2 * std::sqrt(0.95 * 0.05 / counted);
    if (is_thorough) fmt::print("{:<52} {:.1f}% of {}\n", what, 100 * covered / counted, counted);
    EXPECT_GT(covered / counted, 0.92 - luck) << what;
    EXPECT_LT(covered / counted, is_ample ? 0.975 + luck : 1.01) << what;
}

TEST(Intervals, OfAMatch) {
    for (const int pairs : {1, 3, 10, 25, 50, 200}) {
        for (const double score : {0.5, 0.7, 0.9, 0.95, 0.98, 0.995}) {
            expect_coverage(
                fmt::format("match, {} pairs at {}", pairs, score), 500, pairs >= 50 && score <= 0.7,
                [&](Random& random) { return holds(drawn_match(score, pairs, random).score_interval(), score); });
        }
    }
}

TEST(Intervals, OfATournament) {
    const std::vector<std::vector<double>> fields{
        {0, 600}, {0, -150, 80, 300}, {0, 500, 1000}, {0, 800, 850, 900}, {0, 50, 100, 150, 200, 250, 300, 350}};
    for (const std::vector<double>& elo : fields) {
        for (const int pairs : {1, 3, 10, 50}) {
            const std::string what = fmt::format("tournament of {} up to {}, {} pairs", elo.size(), elo.back(), pairs);
            expect_coverage(what, 100, pairs == 50 && elo.back() < 400, [&](Random& random) {
                const auto play = [&](std::size_t a, std::size_t b, std::uint64_t) {
                    return drawn_match(score_from_elo(elo[a] - elo[b]), pairs, random);
                };
                const std::size_t player = 1 + random.below(elo.size() - 1);
                const Standing standing = standings(elo.size(), round_robin(elo.size(), 1, play))[player];
                EXPECT_EQ(standing.elo.has_value(), standing.elo_low && standing.elo_high);
                EXPECT_TRUE(!standing.elo || holds(standing.elo_low, standing.elo_high, *standing.elo));
                return holds(standing.elo_low, standing.elo_high, elo[player]);
            });
        }
    }
}

TEST(Intervals, OfATournamentOfTwoAreThoseOfTheirMatch) {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const double score = score_from_elo(1600 * random.uniform() - 800);
        const MatchResult result = drawn_match(score, 1 + static_cast<int>(random.below(100)), random);
        const Standing standing = standings(2, std::array{Pairing{1, 0, result}})[1];
        EXPECT_NEAR(std::max(standing.elo_low.value_or(-max_elo), -max_elo), result.elo_low(), 0.5) << result.summary();
        EXPECT_NEAR(std::min(standing.elo_high.value_or(max_elo), max_elo), result.elo_high(), 0.5) << result.summary();
    }
}

TEST(Intervals, OfARung) {
    for (const int pairs : {2, 5, 10, 30, 100}) {
        expect_coverage(fmt::format("rate, {} pairs", pairs), 500, pairs == 100,
                        [&](Random& random) -> std::optional<bool> {
                            const double truth = 1300 + 1600 * random.uniform();
                            const auto play = [&](int rung, int round) {
                                return drawn_match(score_from_elo(truth - rung), round, random);
                            };
                            const auto estimate = climb(play, pairs).estimate();
                            return estimate ? std::optional(holds(estimate->low, estimate->high, truth)) : std::nullopt;
                        });
    }
}

TEST(Intervals, OfASweep) {
    // A seed's strength is normal in Elo, so near 100% the scores are skewed.
    const auto seed_score = [](double elo, double deviation, Random& random) {
        double normal = -6;
        for (int term = 0; term < 12; ++term) normal += random.uniform();
        return score_from_elo(elo + deviation * normal);
    };
    for (const auto& [elo, deviation] : {std::pair{70.0, 0.0}, {0.0, 100.0}, {400.0, 100.0}, {700.0, 100.0}}) {
        Random many(3);
        double truth = 0;
        for (int seed = 0; seed < 50'000; ++seed) truth += seed_score(elo, deviation, many) / 50'000;
        for (const auto& [seeds, pairs] : {std::pair{2, 5}, {3, 5}, {3, 50}, {10, 50}}) {
            const std::string what =
                fmt::format("sweep at {} ± {} Elo, {} seeds of {} pairs", elo, deviation, seeds, pairs);
            expect_coverage(what, 300, elo == 0 && seeds == 10,
                            [&, elo = elo, deviation = deviation, seeds = seeds, pairs = pairs](Random& random) {
                                std::vector<MatchResult> matches(seeds);
                                for (MatchResult& match : matches)
                                    match = drawn_match(seed_score(elo, deviation, random), pairs, random);
                                return holds(spread_of_scores(matches).interval.value(), truth);
                            });
        }
    }
}

TEST(Intervals, OfAComparison) {
    for (const int pairs : {2, 8, 32}) {
        for (const std::array scores : {std::array{0.6, 0.5}, {0.98, 0.9}, {0.95, 0.1}, {0.995, 0.02}}) {
            const std::string what = fmt::format("compare {} with {}, {} pairs", scores[0], scores[1], pairs);
            expect_coverage(what, 40, false, [&](Random& random) {
                std::vector<double> differences(pairs);
                for (double& difference : differences)
                    difference = drawn_match(scores[0], 1, random).score() - drawn_match(scores[1], 1, random).score();
                return holds(bootstrap_intervals(differences, 1, Random(random.next()))[0], scores[0] - scores[1], -1);
            });
        }
    }
}

TEST(Intervals, OfAScore) {
    for (const int count : {2, 5, 20, 200}) {
        for (const double share : {0.4, 0.9, 0.01}) {
            for (const bool of_games : {false, true}) {
                const std::string what =
                    fmt::format("score of {} on {} {}", share, count, of_games ? "games" : "puzzles");
                expect_coverage(what, 300, count == 200 && share == 0.4, [&](Random& random) {
                    Hits hits;
                    for (int task = 0; task < count; ++task) {
                        // Some games are much easier to foresee than others.
                        const double chance = share + std::min(share, 1 - share) * 0.8 * (2 * random.uniform() - 1);
                        const std::uint64_t tried = of_games ? 20 + random.below(100) : 1;
                        std::uint64_t right = 0;
                        for (std::uint64_t move = 0; move < tried; ++move) right += random.uniform() < chance ? 1 : 0;
                        hits.add_group(tried, right);
                    }
                    return holds(hits.interval(), share);
                });
            }
        }
    }
}

TEST(Intervals, OfAPlayerAmongLevelsOfKnownElo) {
    for (const int pairs : {2, 5, 40}) {
        for (const double elo : {900, 2400}) {
            expect_coverage(
                fmt::format("levels at {}, {} pairs each", elo, pairs), 100, pairs == 40, [&](Random& random) {
                    std::vector<Pairing> matches;
                    for (const double level : {elo - 250, elo - 40, elo + 130})
                        matches.push_back({1, 0, drawn_match(score_from_elo(elo - level), pairs, random), level});
                    const Standing standing = standings(2, matches)[1];
                    return holds(standing.elo_low, standing.elo_high, elo);
                });
        }
    }
}

}  // namespace
}  // namespace chessrl::test
