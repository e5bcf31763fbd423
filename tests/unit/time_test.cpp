#include "support.hpp"

namespace chessrl::test {
namespace {

/// Plays on a simulated clock, where each move takes `spend` of what it is allotted, and then the lag. Returns the
/// least time that was ever left, and the share of all the time that went into searching.
std::pair<double, double> simulate(const GameClock& control, int moves, double lag, double MoveTime::* spend) {
    GameClock clock = control;
    auto remaining = static_cast<double>(control.remaining);
    double least = remaining;
    double given = remaining;
    double searched = 0;
    for (int move = 0; move < moves; ++move) {
        clock.remaining = static_cast<std::int64_t>(remaining);
        const double taken = allot_time(clock).*spend;
        searched += taken;
        least = std::min(least, remaining -= taken + lag);
        std::int64_t added = control.increment;
        if (control.moves_to_go > 0 && --clock.moves_to_go == 0) {
            clock.moves_to_go = control.moves_to_go;
            added += move + 1 < moves ? control.remaining : 0;
        }
        remaining += static_cast<double>(added);
        given += static_cast<double>(added);
    }
    return {least, searched / given};
}

}  // namespace

TEST(TimeControl, ItReadsTheFormsThatOtherRunnersTake) {
    for (const auto& [given, written] : {std::pair("60", "60"),
                                         {"10+0.1", "10+0.1"},
                                         {"40/10", "40/10"},
                                         {"0:02+0.01", "2+0.01"},
                                         {"40/1:30.5+0:01", "40/90.5+1"}})
        EXPECT_EQ(TimeControl::parse(given).text(), written);
    for (const char* bad : {"", "+1", "0", "1+", "1+-1", "0/5", "4/", "1/2/3", "1:2:3", "-1:5", "1+1+1", "nan", "1e9"})
        EXPECT_THROW(TimeControl::parse(bad), Error) << bad;
}

TEST(TimeControl, AClockGainsItsIncrementAndItsNextPeriod) {
    PlayerClock clock(TimeControl::parse("2/1+0.1"));
    ASSERT_TRUE(clock.spend(400));
    EXPECT_EQ(clock.reading(clock).remaining, 700);
    EXPECT_EQ(clock.reading(clock).moves_to_go, 1);
    EXPECT_FALSE(PlayerClock(clock).spend(701));
    ASSERT_TRUE(clock.spend(750, 50));
    EXPECT_EQ(clock.reading(clock).remaining, 1100);
    EXPECT_EQ(clock.reading(clock).moves_to_go, 2);
}

TEST(TimeManager, SuddenDeathWithLagLastsSixtyMoves) {
    EXPECT_GT(simulate({.remaining = 4000, .overhead = 50}, 60, 40, &MoveTime::most).first, 200);
}

TEST(TimeManager, NoControlRunsOutWhileTheLagIsWithinTheOverhead) {
    Random random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        const std::int64_t overhead = random.pick(std::array{1, 10, 50, 300});
        const GameClock control{.remaining = overhead * random.pick(std::array{80, 200, 6000, 500'000}),
                                .increment = overhead * random.pick(std::array{0, 0, 1, 3, 100}),
                                .moves_to_go = random.pick(std::array{0, 0, 1, 2, 10, 40}),
                                .overhead = overhead};
        // Without new time, the lag alone ends any game in the end.
        const int moves = control.increment > 0 || control.moves_to_go > 0 ? 400 : 60;
        const double lag = 0.8 * static_cast<double>(overhead) * (trial % 2 == 0 ? 1 : random.uniform());
        EXPECT_GT(simulate(control, moves, lag, &MoveTime::most).first, 0)
            << control.remaining << " + " << control.increment << " for " << control.moves_to_go << ", lag " << lag;
    }
}

TEST(TimeManager, AHardMoveMayTakeAboutAThirdOfTheClock) { EXPECT_NEAR(allot_time({60'000, 600}).most, 18'000, 200); }

TEST(TimeManager, ItUsesItsTime) {
    for (const GameClock& control : {GameClock{60'000}, GameClock{10'000, 100}, GameClock{10'000, 0, 40}})
        EXPECT_GT(simulate(control, 80, 1, &MoveTime::target).second, 0.7) << control.remaining;
}

}  // namespace chessrl::test
