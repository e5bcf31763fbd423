#include "support.hpp"

namespace chessrl::test {

TEST(RoundRobin, ItsIntervalsCoverKnownStrengths) {
    constexpr std::array strengths{0.0, -150.0, 80.0, 300.0};
    const auto play = [&](std::size_t a, std::size_t b, std::uint64_t seed) {
        Random random(seed);
        const auto game = [&] { return random.uniform() < score_from_elo(strengths[a] - strengths[b]) ? 1 : -1; };
        MatchResult result;
        for (int pair = 0; pair < 100; ++pair) {
            const int first = game();
            result.add_pair(first, game());
        }
        return result;
    };
    constexpr int trials = 400;
    std::array<int, 4> covered{};
    for (int trial = 0; trial < trials; ++trial) {
        const auto table = standings(4, round_robin(4, trial, play));
        for (std::size_t i = 1; i < 4; ++i)
            covered[i] += table[i].elo_low < strengths[i] && strengths[i] < table[i].elo_high ? 1 : 0;
    }
    for (std::size_t i = 1; i < 4; ++i) EXPECT_NEAR(covered[i], 0.955 * trials, 0.035 * trials) << i;
}

}  // namespace chessrl::test
