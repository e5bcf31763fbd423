#include <chessrl/learn/trainer.hpp>

#include "support.hpp"

namespace chessrl::test {
namespace {

/// Random positions of draughts with random targets, for a network that normalises its batches.
class Trainers : public testing::Test {
protected:
    static Trainer make(const TrainerOptions& options = {}) {
        const std::string graph = R"({"views": 2, "layers": [{"type": "sparse", "outputs": 4},
            {"name": "norm", "type": "batch_norm"}, {"type": "dense", "outputs": 1}, {"type": "value"}]})";
        return {GameEncodings::of<Draughts>(), make_network(GameEncodings::of<Draughts>(), {graph}, Random(1)),
                options};
    }

    static void fill(Shard& shard) {
        GameState<Draughts> game;
        for (std::size_t sample = shard.first; sample < shard.last; ++sample) {
            Random random(sample);
            play_random_opening(game, static_cast<int>(sample % 30), false, random);
            shard.network().encoding().add<Draughts>(game.position(), {}, shard.inputs);
            shard.targets.push_back(random.uniform());
        }
    }

    static void mean_loss(Shard& shard) {
        fill(shard);
        minimise_value_loss(shard, shard.inputs, shard.targets);
    }

    Executor executor;
    StepContext context{executor};
};

TEST_F(Trainers, ASumAndAMeanGiveTheSameLossAndGradient) {
    const auto summed_loss = [](Shard& shard) {
        fill(shard);
        const Var logits = shard.forward(shard.inputs).value;
        const Var mean = logistic_loss(logits, shard.graph().constant(shard.targets, logits.shape));
        shard.minimise(static_cast<float>(shard.samples) * mean);
    };
    Trainer by_mean = make();
    Trainer by_sum = make();
    const double loss = by_mean.update(context, {50, 3, mean_loss}, {}).loss();
    EXPECT_NEAR(by_sum.update(context, {50, 3, summed_loss}, {}).loss(), loss, 1e-6);
    EXPECT_THAT(by_sum.state().adam.mean.to_host(),
                testing::Pointwise(testing::FloatNear(1e-7F), by_mean.state().adam.mean.to_host()));
}

TEST_F(Trainers, TheModelPlaysWithTheMomentsThatItTrainedWith) {
    Trainer trainer = make();
    const Batch batch{200, 1, mean_loss};
    const double untrained = trainer.measure(context, batch).loss();
    const double in_training = trainer.update(context, batch, {.lr = 0}).loss();
    EXPECT_GT(std::abs(untrained - in_training), 0.01);
    EXPECT_NEAR(trainer.measure(context, batch).loss(), in_training, 1e-3);
}

TEST_F(Trainers, AWarmUpSparesTrainedWeightsAndTheirStatistics) {
    Trainer trainer = make({.averaging = 8});
    const Batch batch{64, 2, mean_loss};
    const double before = trainer.measure(context, batch).loss();
    const Schedule gentle{.lr = 0.01, .warmup = 1000, .earlier_updates = 1000};
    EXPECT_FLOAT_EQ(trainer.rate(gentle), 1e-5F);
    for (int update = 0; update < 5; ++update) trainer.update(context, batch, gentle);
    EXPECT_NEAR(trainer.measure(context, batch).loss(), before, 1e-4);
}

TEST_F(Trainers, AnInterruptedUpdateLeavesNoTrace) {
    Trainer whole = make();
    Trainer broken = make();
    const auto stopping = [](Shard& shard) {
        mean_loss(shard);
        if (shard.index == 1) throw Interrupted{};
    };
    EXPECT_THROW(broken.update(context, {30, 3, stopping}, {}), Interrupted);
    for (Trainer* trainer : {&whole, &broken}) trainer->update(context, {30, 3, mean_loss}, {});
    EXPECT_EQ(sha256(broken.model()), sha256(whole.model()));
}

}  // namespace
}  // namespace chessrl::test
