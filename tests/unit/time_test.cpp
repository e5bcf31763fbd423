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

TEST(TimeManager, ItUsesItsTime) {
    for (const GameClock& control : {GameClock{60'000}, GameClock{10'000, 100}, GameClock{10'000, 0, 40}})
        EXPECT_GT(simulate(control, 80, 1, &MoveTime::target).second, 0.7) << control.remaining;
}

}  // namespace chessrl::test
