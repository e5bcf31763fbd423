// The parts of a step of td and alphazero, as a C++ program replaces them.

#include "support.hpp"

namespace chessrl::test {
namespace {

Model small_td_with(const SelfPlayParts& parts, int steps = 4) {
    TdLearner<Draughts> learner({.hidden = 8, .games_per_step = 6, .nodes = 10, .batch = 64});
    learner.use(parts);
    Executor executor;
    StepContext context(executor);
    while (steps-- > 0) learner.advance(context);
    return learner.model();
}

std::vector<float> output_weights(const Model& model) {
    return model.file.get<float>("output.weight", model.file.at("output.weight").shape);
}

}  // namespace

TEST(SelfPlayStep, PartsThatDoWhatTheLearnerDoesLeaveNoTrace) {
    const SelfPlayParts same{.draw = [](SelfPlayStep& step) { return step.draw(); },
                             .with_leaves = true,
                             .targets = [](SelfPlayStep& step, const PlayedGames&) { return step.targets(); }};
    EXPECT_EQ(sha256(small_td_with(same)), sha256(small_td_with({})));
}

TEST(SelfPlayStep, ALossOfYourOwnIsFollowedAndTheModelSaysSo) {
    const auto cross_entropy = [](const SampleShard& seen) {
        const Var values = seen.shard.graph().constant(seen.values, seen.heads.value.shape);
        return sum(logistic_losses(seen.heads.value, 0.5F * (values + 1.0F)));
    };
    const auto nothing = [](const SampleShard& seen) { return 0.0F * sum(seen.heads.value); };
    // After two steps there have been updates, and no games yet that a rounding could have changed.
    const Model own = small_td_with({.loss = cross_entropy}, 2);
    const std::vector<float> usual = output_weights(small_td_with({}, 2));
    EXPECT_THAT(output_weights(own), testing::Pointwise(testing::FloatNear(1e-4F), usual));
    EXPECT_THAT(output_weights(small_td_with({.loss = nothing}, 2)),
                testing::Not(testing::Pointwise(testing::FloatNear(1e-4F), usual)));
    EXPECT_REFUSED(verify(own, {}), "parts of its own");
}

TEST(SelfPlayStep, LeavesLearnTheirTargetsFromTheirOwnMoversView) {
    std::vector<float> expected;
    const auto step_of = [&](SelfPlayStep& step) {
        if (step.number() == 1) {
            Samples all;
            for (std::uint64_t number = step.oldest_sample(); number < step.next_sample(); ++number)
                all.numbers.push_back(number);
            EXPECT_THAT(step.outputs(all).values,
                        testing::ElementsAreArray(std::span(expected).last(all.numbers.size())));
        }
        const PlayedGames& games = step.play(/*with_leaves=*/true);
        for (std::size_t ply = 0; ply < games.plies(); ++ply) {
            if (games.leaf_kept[ply] != 0) expected.push_back(games.leaf_plies[ply] % 2 == 0 ? 0.5F : -0.5F);
        }
        step.add({.values = std::vector(games.plies(), 0.5), .at_leaves = true});
    };
    small_td_with({.step = step_of}, 2);
    EXPECT_THAT(expected, testing::IsSupersetOf({0.5F, -0.5F}));
}

}  // namespace chessrl::test
