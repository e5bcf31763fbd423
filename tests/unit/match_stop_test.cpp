#include <thread>

#include "support.hpp"

namespace chessrl::test {

/// Whether a match that would never end by itself throws `Interrupted` when its flag is set.
static bool stops(const Player<Chess>& player) {
    std::atomic<bool> stop = false;
    const std::jthread stopper([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        stop = true;
    });
    try {
        match<Chess>(player, player, {.limits = {.nodes = 1'000'000'000'000}, .threads = 2, .stop = &stop});
    } catch (const Interrupted&) {
        return true;
    }
    return false;
}

TEST(MatchStop, EndsEveryKindOfSearch) {
    EXPECT_TRUE(stops(MaterialPlayer{}));
    EXPECT_TRUE(stops(HeuristicPlayer{}));
    EXPECT_TRUE(stops(DepthPlayer{20}));
}

TEST(MatchStop, EndsTheWaitForAnOutsideEngine) {
    EXPECT_TRUE(stops(UciPlayer{.command = {"sleep", "1000"}, .patience_seconds = 1000}));
}

TEST(MatchStop, AFlagThatIsNotSetChangesNoGame) {
    const auto games = [](const std::atomic<bool>* stop) {
        std::string records;
        const auto keep = [&](const MatchGame& game, const MatchResult&) { records += game.record; };
        match<Draughts>(HeuristicPlayer{}, MaterialPlayer{},
                        {.pairs = 2, .limits = {.depth = 2}, .on_game = keep, .stop = stop});
        return records;
    };
    const std::atomic<bool> unset = false;
    EXPECT_EQ(games(&unset), games(nullptr));
}

}  // namespace chessrl::test
