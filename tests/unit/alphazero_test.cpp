#include "support.hpp"

namespace chessrl::test {

TEST(AlphaZero, ValueTargetsRunFromTheSearchToTheResult) {
    SearchedGame game{.turns = {{0, 0, 0.2F}, {0, 0, -0.4F}, {0, 0, 0.6F}}, .last_reward = 1};
    EXPECT_THAT(value_targets(game, 1), testing::ElementsAre(1, -1, 1));
    EXPECT_THAT(value_targets(game, 0), testing::ElementsAre(0.2F, -0.4F, 0.6F));
    EXPECT_THAT(value_targets(game, 0.5), testing::Pointwise(testing::FloatEq(), std::array{0.4F, -0.6F, 0.8F}));
    game.last_reward.reset();
    EXPECT_THAT(value_targets(game, 1), testing::ElementsAre(0.6F, -0.6F, 0.6F));
    game.turns.back().value = std::nextafter(-1.0F, -2.0F);  // as a mean of losses can be
    EXPECT_THAT(value_targets(game, 1), testing::ElementsAre(-1, 1, -1));
}

TEST(AlphaZero, TheReplayKeepsTheNewestGamesAndSurvivesACheckpoint) {
    const auto positions_of = [](const SearchedGame& game) {
        return Bytes(game.turns.size(), static_cast<std::byte>(game.seed));
    };
    GameReplay replay(0.25, 1000);
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const SearchedGame game{seed, {{0, 2, 0}, {0, 0, 0}}, {0.8F, 0.2F}};
        replay.add(game, std::array{0.5F, -0.5F}, positions_of(game));
    }
    TensorFile state;
    replay.save(state);
    GameReplay again(0.25, 1000);
    again.load(state, positions_of);
    EXPECT_EQ(std::pair(again.total(), again.size()), std::pair(replay.total(), std::uint64_t{20}));
    Random random(1);
    for (int draw = 0; draw < 100; ++draw) {
        const GameReplay::Sample sample = again.at(again.draw(random));
        EXPECT_GE(std::to_integer<int>(*sample.position), 30);
        EXPECT_EQ(std::vector(sample.policy.begin(), sample.policy.end()),
                  sample.value > 0 ? std::vector<std::uint8_t>({255, 64}) : std::vector<std::uint8_t>());
    }
}

TEST(AlphaZero, LearnsConnectFour) {
    AlphaZeroLearner<Connect4> learner({.widths = {64, 32}, .simulations = 12, .parallel_games = 64, .batch = 128});
    const Model untrained = learner.model();
    Executor executor;
    StepContext context(executor);
    while (learner.progress().steps < 40) learner.advance(context);
    EXPECT_GT(match<Connect4>(PolicyPlayer(learner.model()), PolicyPlayer(untrained), {.pairs = 100}).elo_low(), 50);
}

}  // namespace chessrl::test
