#include "support.hpp"

namespace chessrl::test {

/// Pairs of independent games with this Elo difference, of which about two in five are drawn between equals.
static MatchResult simulated_pairs(double elo, int pairs, Random& random) {
    const double score = score_from_elo(elo);
    const double draws = 0.8 * std::min(score, 1 - score);
    const auto game = [&] {
        const double roll = random.uniform();
        return roll < draws ? 0 : roll < score + draws / 2 ? 1 : -1;
    };
    MatchResult result;
    for (int pair = 0; pair < pairs; ++pair) {
        const int first = game();
        result.add_pair(first, game());
    }
    return result;
}

// The figures are those that fastchess printed for two matches.
TEST(Sprt, TheEloItsIntervalAndBothRatiosAreThoseOfFastchess) {
    const MatchResult even{.wins = 235, .draws = 503, .losses = 262, .pairs = {32, 132, 188, 127, 21}};
    EXPECT_NEAR(even.elo(), -9.38, 0.005);
    EXPECT_NEAR((even.elo_high() - even.elo_low()) / 2, 14.78, 0.005);
    EXPECT_NEAR(even.normalised_elo(), -13.69, 0.005);
    EXPECT_NEAR((Sprt{.elo0 = -1, .elo1 = 4, .scale = Sprt::Scale::normalised}.llr(even)), -0.63, 0.005);

    const MatchResult worse{.wins = 198, .draws = 316, .losses = 286, .pairs = {47, 107, 152, 75, 19}};
    EXPECT_NEAR(worse.elo(), -38.37, 0.005);
    EXPECT_NEAR((worse.elo_high() - worse.elo_low()) / 2, 17.81, 0.005);
    EXPECT_NEAR((Sprt{-1, 4}.llr(worse)), -2.37, 0.005);
}

TEST(Sprt, ItErrsAboutAsOftenAsItPromises) {
    const Sprt test{0, 20};
    Random random(1);
    for (const auto& [elo, wrong] : {std::pair(0.0, Sprt::Verdict::h1), std::pair(20.0, Sprt::Verdict::h0)}) {
        int errors = 0;
        for (int trial = 0; trial < 1000; ++trial) {
            MatchResult result;
            while (test.verdict(result) == Sprt::Verdict::open) result += simulated_pairs(elo, 1, random);
            errors += test.verdict(result) == wrong ? 1 : 0;
        }
        EXPECT_NEAR(errors, 50, 22);
    }
}

TEST(Ladder, ItsIntervalHoldsTheTruthNineteenTimesInTwenty) {
    Random random(1);
    int missed = 0;
    for (int trial = 0; trial < 500; ++trial) {
        const double truth = 1400 + 1400 * random.uniform();
        const auto estimate =
            climb([&](int rung, int pairs) { return simulated_pairs(truth - rung, pairs, random); }, 100).estimate();
        ASSERT_TRUE(estimate);
        EXPECT_LT(estimate->high.value() - estimate->low.value(), 2 * 70);
        missed += truth < estimate->low || truth > estimate->high ? 1 : 0;
    }
    EXPECT_NEAR(missed, 25, 17);
    EXPECT_FALSE(
        climb([&](int rung, int pairs) { return simulated_pairs(4000 - rung, pairs, random); }, 50).estimate());
}

}  // namespace chessrl::test
