// The traps of two-player A2C, on trajectories small enough to work out on paper.

#include <cmath>

#include "support.hpp"

namespace chessrl::test {

static A2cSettings on_paper(double penalty = 0) {
    return {.gamma = 0.5, .lambda = 0.5, .ply_penalty = penalty, .material_reward = 0};
}

static auto targets_are(const std::vector<TurnTargets>& expected) {
    std::vector<testing::Matcher<TurnTargets>> matchers;
    for (const auto& [advantage, target] : expected) {
        matchers.push_back(testing::FieldsAre(testing::FloatNear(advantage, 1e-6F), testing::FloatNear(target, 1e-6F)));
    }
    return testing::ElementsAreArray(matchers);
}

TEST(A2cTraps, TheNextValueIsTheOpponents) {
    // Black mates: delta = 1 - 0.4 = 0.6. For White, delta = -0.5 * 0.4 - 0.2 = -0.4, and A = -0.4 - 0.25 * 0.6.
    const Trajectory game{{{0, white, 0.2F}, {1, black, 0.4F}}, {2, white}, Result::black_wins};
    EXPECT_THAT(estimate_advantages(game, on_paper()), targets_are({{-0.55F, -0.35F}, {0.6F, 1}}));
}

TEST(A2cTraps, AScriptedReplyFlipsNothingAndIsDiscounted) {
    // White moves twice and is then mated: -1 one ply later is -0.5, so A = -0.9; before it, 0.25 (0.4 - 0.45) - 0.2.
    const Trajectory game{{{0, white, 0.2F}, {2, white, 0.4F}}, {4, white}, Result::black_wins};
    EXPECT_THAT(estimate_advantages(game, on_paper()), targets_are({{-0.2125F, -0.0125F}, {-0.9F, -0.5F}}));
}

TEST(A2cTraps, ACutGameIsBootstrappedAndNotADraw) {
    Trajectory game{{{0, white, 0.2F}}, {1, black, -0.8F}, Result::unfinished};
    EXPECT_THAT(estimate_advantages(game, on_paper()), targets_are({{0.2F, 0.4F}}));
    game.result = Result::draw;
    EXPECT_THAT(estimate_advantages(game, on_paper()), targets_are({{-0.2F, 0}}));
}

TEST(A2cTraps, ThePlyPenaltyCostsBothSides) {
    // Flipped, the first would be -0.1 + 0.05 - 0.025.
    const Trajectory game{{{0, white}, {1, black}, {2, white}}, {3, black}, Result::draw};
    EXPECT_THAT(estimate_advantages(game, on_paper(0.1)), targets_are({{-0.175F, 0}, {-0.15F, 0}, {-0.1F, 0}}));
}

TEST(A2cTraps, MaterialIsRewardedWhereItChangesHands) {
    // White takes a pawn, and Black takes a knight: 0.1 - 0.25 * 0.3.
    const Trajectory game{{{0, white, 0, 0}, {1, black, 0, -100}}, {2, white, 0, -200}, Result::draw};
    A2cSettings settings = on_paper();
    settings.material_reward = 0.1;
    EXPECT_THAT(estimate_advantages(game, settings), targets_are({{0.025F, 0.025F}, {0.3F, 0.3F}}));
}

TEST(A2cTraps, WhiteningLeavesNoiseSmall) {
    std::vector<float> noise{1e-4F, -1e-4F};
    std::vector<float> signal{3, 7};
    whiten(noise, 0.1);
    whiten(signal, 0.1);
    EXPECT_THAT(noise, testing::ElementsAre(testing::FloatEq(1e-3F), testing::FloatEq(-1e-3F)));
    EXPECT_THAT(signal, testing::ElementsAre(-1, 1));
}

/// A network whose weights are zero, so that its biases are its outputs, on a position with the moves Kg1 and Kh2.
struct TwoMoves {
    TwoMoves() {
        weights.values().zero();
        network->encoding().add<Chess>(game.position(), game.legal_moves(), batch.positions);
        std::vector<float> to_logits(64);
        to_logits[chess::g1] = std::log(9.0F);
        weights.set(weights.find("to.bias"), to_logits);
    }

    A2cLoss loss(float temperature, const A2cSettings& settings) {
        graph.reset(weights, &gradients);
        const A2cLoss sums = a2c_loss(graph, *network, batch, temperature, settings);
        graph.backward(sums.total);
        return sums;
    }

    [[nodiscard]] float g1_gradient() const { return gradients.to_host()[weights.find("to.bias").offset + chess::g1]; }

    GameState<Chess> game = game_at<Chess>("k7/8/8/8/8/5p2/8/7K w - -");
    std::unique_ptr<Network> network = make_network(
        GameEncodings::of<Chess>(), {.network = "actor-critic", .widths = {4}, .view = View::white}, Random(1));
    Parameters weights = network->parameters();
    Buffer gradients = weights.zeros();
    A2cBatch batch{{}, {0}, {0}, {0}};
    GradGraph graph;
};

TEST(A2cTraps, TheEntropyBonusHasAGradient) {
    TwoMoves paper;  // 0.9 and 0.1: the slope of -H by the first logit is 0.9 * 0.1 * ln 9
    EXPECT_NEAR(paper.graph.item(paper.loss(1, {.entropy_weight = 1}).entropy), 0.325083, 1e-5);
    EXPECT_NEAR(paper.g1_gradient(), 0.09 * std::log(9), 1e-5);
}

TEST(A2cTraps, TheTrainedProbabilityIsTheSampledOne) {
    TwoMoves paper;  // at temperature 2 the odds are 3 to 1
    Inference inference;
    const Predictions& answers = inference.predict(*paper.network, paper.weights, paper.batch.positions, 2);
    Random random(1);
    int first = 0;
    for (int draw = 0; draw < 20000; ++draw) first += answers.sample(0, random) == 0 ? 1 : 0;
    EXPECT_NEAR(first / 20000.0, 0.75, 0.01);
    paper.batch.advantages = {1};
    EXPECT_NEAR(paper.graph.item(paper.loss(2, {.entropy_weight = 0}).policy), -std::log(0.75), 1e-5);
    EXPECT_NEAR(paper.g1_gradient(), -0.25 / 2, 1e-5);
}

TEST(A2cTraps, InWhitesViewTheValueTakesTheMoversSign) {
    TwoMoves paper;
    paper.weights.set(paper.weights.find("value.bias"), std::array{0.5F});
    InputBatch& batch = paper.batch.positions;
    paper.network->encoding().add<Chess>(chess::parse_fen("k7/8/8/8/8/5p2/8/7K b - -"), {}, batch);
    const std::span columns(batch.sparse.columns);
    EXPECT_TRUE(std::ranges::equal(columns.first(3), columns.subspan(3)));
    Inference inference;
    const Predictions& answers = inference.predict(*paper.network, paper.weights, batch);
    EXPECT_NEAR(answers.value(0), std::tanh(0.5), 1e-6);
    EXPECT_EQ(answers.value(1), -answers.value(0));
}

TEST(A2cTraps, ResignationWaitsForACriticThatProvesRight) {
    ResignationGate gate;
    EXPECT_FALSE(gate.open());
    gate.record(10, 10);
    EXPECT_FALSE(gate.open());
    gate.record(90, 90);
    EXPECT_TRUE(gate.open());
    gate.record(20, 10);
    EXPECT_FALSE(gate.open());

    // This critic despairs for White in every position, and so it is never believed.
    TwoMoves paper;
    paper.weights.set(paper.weights.find("value.bias"), std::array{-9.0F});
    const Model init = paper.network->model(paper.weights);
    A2cLearner<Chess> learner(
        {.hidden1 = 4, .hidden2 = 4, .view = "white", .lr = 1e-9, .eval_every = 0, .move_units = 0}, &init);
    Executor one_thread;
    StepContext context(one_thread);
    const auto& metrics = learner.info().metrics;
    const auto column = std::ranges::find(metrics, "resign_rate", &Metric::name) - metrics.begin();
    for (int step = 0; step < 5; ++step) EXPECT_EQ(learner.advance(context).metrics[column], 0);

    // With the gate open, three games in four resign.
    const A2cSettings settings;
    Rollout rollout(cpu_backend(), settings);
    int resigned = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        std::array<std::uint32_t, 1> choice{};
        rollout.start(*paper.network, paper.weights, 1, 1, true, Random(seed));
        rollout.choose(paper.batch.positions, std::array{Rollout::Question{0, {}}}, choice);
        resigned += choice[0] == Rollout::resign ? 1 : 0;
    }
    EXPECT_NEAR(resigned, 300, 30);
}

TEST(A2c, ParameterCountsAreTheSources) {
    EXPECT_EQ(make_learner({{"learner", "a2c"}, {"preset", "cjc"}})->model().parameter_count(), 115'841);
    EXPECT_EQ(A2cLearner<Chess>({.hidden1 = 48, .hidden2 = 48, .move_units = 0}).model().parameter_count(), 45'873);
}

TEST(A2c, TheSixStateInputs) {
    InputBatch batch;
    const auto position = chess::parse_fen("r3k3/8/8/8/2pP4/8/8/4K2R b Kq d3 50 60");
    for (const View view : {View::white, View::mover})
        GameEncodings::of<Chess>().get(Encoding::Kind::board_state, view).add<Chess>(position, {}, batch);
    std::array<std::array<float, 6>, 2> state{};
    for (std::size_t i = 0; i < batch.sparse.columns.size(); ++i) {
        if (batch.sparse.columns[i] >= 768)
            state[i < batch.sparse.offsets[1] ? 0 : 1][batch.sparse.columns[i] - 768] = batch.sparse.values[i];
    }
    EXPECT_THAT(state[0], testing::ElementsAre(1, 0, 0, 1, 0.5, 0.5));
    EXPECT_THAT(state[1], testing::ElementsAre(0, 1, 1, 0, 0.5, 0.5));
}

TEST(A2c, PromotionsSplitTheirSquaresProbability) {
    TwoMoves paper;
    const auto game = game_at<Chess>("8/P7/8/8/8/5p1p/8/k6K w - -");  // Kg1 at odds of 9, Kh2, and a8
    InputBatch batch;
    paper.network->encoding().add<Chess>(game.position(), game.legal_moves(), batch);
    Inference inference;
    const Predictions& answers = inference.predict(*paper.network, paper.weights, batch);
    const std::vector<float> elevenths{9, 1, 0.97F, 0.01F, 0.01F, 0.01F};
    ASSERT_EQ(answers.probabilities(0).size(), elevenths.size());
    for (std::size_t i = 0; i < elevenths.size(); ++i)
        EXPECT_NEAR(answers.probabilities(0)[i], elevenths[i] / 11, 1e-6);
}

TEST(VectorEnv, TerminationIsApartFromTruncation) {
    VectorEnv<Chess> env(2, {.ply_cap = 4});
    const auto choice = [&](std::size_t i, const char* text) {
        const auto moves = env.legal_moves(i);
        return static_cast<std::uint32_t>(std::ranges::find(moves, chess::parse_move(env.game(i).position(), text)) -
                                          moves.begin());
    };
    for (const auto& [mating, quiet] : {std::pair{"f3", "e4"}, {"e5", "e5"}, {"g4", "Nf3"}, {"Qh4", "Nc6"}}) {
        EXPECT_THAT(env.rewards(), testing::ElementsAre(0, 0));
        env.step(std::array{choice(0, mating), choice(1, quiet)});
    }
    EXPECT_THAT(env.rewards(), testing::ElementsAre(1, 0));
    EXPECT_THAT(env.terminated(), testing::ElementsAre(1, 0));
    EXPECT_THAT(env.truncated(), testing::ElementsAre(0, 1));
    EXPECT_TRUE(env.legal_moves(0).empty());
    EXPECT_EQ(env.game(1).plies(), 4);

    env.step(std::array{999U, 999U});
    EXPECT_EQ(env.game(0).position(), Chess::start());
    EXPECT_FALSE(env.done(1));
    EXPECT_REFUSED(env.step(std::array{0U, 20U}), "game 1 has no legal move number 20");
    EXPECT_EQ(env.game(0).plies(), 0);
}

}  // namespace chessrl::test
