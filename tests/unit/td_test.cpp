#include <numeric>
#include <set>

#include "support.hpp"

namespace chessrl::test {

TEST(Td, TargetsOnPaper) {
    // For White the values are 0, 1 and -1.
    const std::vector<SelfPlayGame::Ply> plies{{white, 0, true}, {black, -win_score, true}, {white, -win_score, true}};
    const auto near = [](const std::vector<float>& expected) {
        return testing::Pointwise(testing::FloatNear(1e-6F), expected);
    };
    EXPECT_THAT(td_targets(plies, Result::white_wins, 0.5), near({0.625, 0.25, 0.5}));  // 1/4, 1/2 and 0 for White
    EXPECT_THAT(td_targets(plies, Result::white_wins, 1), near({1, 0, 1}));
    EXPECT_THAT(td_targets(plies, Result::draw, 0), near({0.5, 0, 0}));
    EXPECT_THAT(td_targets(plies, Result::unfinished, 1), near({0, 1, 0}));
    EXPECT_THAT(td_targets(plies, Result::white_wins, 1, 0.5), near({0.5625, 0.375, 0.75}));  // 1/8, 1/4 and 1/2
}

TEST(Td, ReplayKeepsTheNewestAndSurvivesACheckpoint) {
    Replay replay(4, 0.5, 100'000);
    std::vector<std::uint32_t> block(30'011);
    for (int round = 0; round < 10; ++round) {
        std::iota(block.begin(), block.end(), replay.total());
        replay.add(std::as_bytes(std::span(block)));
        TensorFile state;
        replay.save(state);
        EXPECT_LE(state.tensors.size(), 3);
        replay = Replay(4, 0.5, 100'000);
        replay.load(state, [](const std::byte*) { return true; });

        Random random(round);
        std::vector<std::uint32_t> drawn(2000);
        for (std::uint32_t& sample : drawn) std::memcpy(&sample, replay.at(replay.draw(random)), 4);
        const std::size_t oldest = replay.total() - std::min<std::size_t>(100'000, (replay.total() + 1) / 2);
        EXPECT_THAT(std::ranges::min(drawn), testing::AllOf(testing::Ge(oldest), testing::Lt(oldest + 1000)));
        EXPECT_THAT(std::ranges::max(drawn),
                    testing::AllOf(testing::Lt(replay.total()), testing::Gt(replay.total() - 1000)));
    }
}

TEST(Td, InitStartsFromTheModelsWeights) {
    const Model init = default_model();
    const Model start = make_learner({}, &init)->model();
    for (const auto& [name, tensor] : init.file.tensors)
        EXPECT_TRUE(*start.file.at(name).bytes == *tensor.bytes) << name;
    EXPECT_THAT(start.recipe, testing::HasSubstr(sha256(init)));
    EXPECT_REFUSED(make_learner({{"hidden", "3"}}, &init), "the init model has");
}

TEST(Td, AnOlderModelCanGainRelatedUnitsWithoutChangingItsValues) {
    const Model init = Nnue(PieceSquares::of<Chess>(), NnueDesign{8, true}, Random(1)).model();
    EXPECT_EQ(NnueDesign::of(make_learner({}, &init)->model()).related_units, 0);
    const Model start = make_learner({{"related_units", "4"}}, &init)->model();
    EXPECT_EQ(NnueDesign::of(start).related_units, 4);
    const std::array predictors{model_predictors<Chess>(init)(), model_predictors<Chess>(start)()};
    for_random_positions<Chess>(1, 4, [&](const GameState<Chess>& game) {
        ASSERT_EQ(predictors[0]->logits({&game.position(), 1})[0], predictors[1]->logits({&game.position(), 1})[0]);
    });
    EXPECT_REFUSED(make_learner({{"related_units", "5"}}, &start), "the init model has");
    EXPECT_REFUSED(make_learner({{"related_units", "5"}, {"relations", "false"}}), "does not apply");
}

TEST(Td, AModelCanGainPatternsAndMixingUnitsAndGrowWithoutChangingItsValues) {
    Nnue network(PieceSquares::of<Chess>(), NnueDesign{8, true}, Random(1));
    Model model = network.model();
    const auto before = model_predictors<Chess>(model)();
    // Each part is added to a model that has those before it.
    for (const auto& [name, value] :
         SettingValues{{"mixing_units", "3"}, {"patterns", "true"}, {"related_units", "4"}, {"hidden", "11"}}) {
        model = make_learner({{name, value}, {"lean_positions", "0"}}, &model)->model();
        const auto after = model_predictors<Chess>(model)();
        for_random_positions<Chess>(1, 2, [&](const GameState<Chess>& game) {
            ASSERT_NEAR(before->logits({&game.position(), 1})[0], after->logits({&game.position(), 1})[0], 1e-6);
        });
    }
    const NnueDesign wanted{.hidden = 11, .relations = true, .related_units = 4, .patterns = true, .mixing_units = 3};
    EXPECT_TRUE(NnueDesign::of(model) == wanted);
    EXPECT_REFUSED(make_learner({{"mixing_units", "5"}}, &model), "the init model has");
    EXPECT_REFUSED(make_learner({{"patterns", "false"}}, &model), "the init model has");
    EXPECT_REFUSED(TdLearner<Chess>({.relations = false, .named = {"patterns"}}), "does not apply");
    EXPECT_REFUSED(TdLearner<Draughts>({.named = {"patterns"}}), "does not apply");
    EXPECT_REFUSED(TdLearner<Draughts>({.mixing_units = 5}), "does not apply");
    const Model plain =
        Nnue(PieceSquares::of<Chess>(), NnueDesign{.hidden = 8, .linear_path = false}, Random(1)).model();
    EXPECT_REFUSED(make_learner({{"mixing_units", "5"}}, &plain), "does not apply");
}

TEST(Td, WideningAModelKeepsWhatItsMixingUnitsAdd) {
    const NnueDesign design{.hidden = 5, .relations = true, .related_units = 3, .mixing_units = 4};
    const Model narrow = Nnue(PieceSquares::of<Chess>(), design, Random(1)).model();
    const Model wide = make_learner({{"hidden", "12"}}, &narrow)->model();
    const std::array predictors{model_predictors<Chess>(narrow)(), model_predictors<Chess>(wide)()};
    for_random_positions<Chess>(1, 2, [&](const GameState<Chess>& game) {
        ASSERT_NEAR(predictors[0]->logits({&game.position(), 1})[0], predictors[1]->logits({&game.position(), 1})[0],
                    1e-6);
    });
}

TEST(Td, TheGamesOfAStepGrowWithThePositionsUpToEightTimes) {
    const TdSettings settings{.games_per_step = 10, .schedule_scale = 1000};
    EXPECT_EQ(settings.games_after(0), 10);
    EXPECT_EQ(settings.games_after(2050), 30);
    EXPECT_EQ(settings.games_after(1e9), 80);
}

TEST(Td, AFewStepsFromATrainedModelHardlyMoveItsScores) {
    const Model init = default_model();
    const auto mean_change = [&](const SettingValues& more) {
        SettingValues values{{"games_per_step", "8"}, {"nodes", "2"}};
        values.insert(values.end(), more.begin(), more.end());
        const auto learner = make_learner(values, &init);
        Executor executor;
        StepContext context(executor);
        for (int step = 0; step < 5; ++step) learner->advance(context);
        const std::array predictors{model_predictors<Chess>(init)(), model_predictors<Chess>(learner->model())()};
        double change = 0;
        int count = 0;
        for_random_positions<Chess>(2, 4, [&](const GameState<Chess>& game) {
            change += std::abs(predictors[0]->logits({&game.position(), 1})[0] -
                               predictors[1]->logits({&game.position(), 1})[0]);
            ++count;
        });
        return score_per_logit * change / count;
    };
    EXPECT_LT(mean_change({}), 1);
    EXPECT_GT(mean_change({{"head_start", "0"}}), 20);
}

TEST(Td, OnlyAnUnbrokenLeadOrLullEndsAGame) {
    const auto verdict = [](const std::vector<int>& scores, int reversible_plies) {
        Adjudicator adjudicator = td_adjudicator({.adjudication_score = 500, .draw_plies = 3});
        Result result = Result::unfinished;
        for (const int score : scores) result = adjudicator.add({white, score, false, reversible_plies});
        return result;
    };
    EXPECT_EQ(verdict(std::vector(6, -500), 0), Result::black_wins);
    EXPECT_EQ(verdict({500, 500, 500, 499, 500, 500, 500}, 0), Result::unfinished);
    EXPECT_EQ(verdict({500, -500, 500, -500, 500, -500}, 0), Result::unfinished);
    EXPECT_EQ(verdict({0, 39, -39}, 5), Result::draw);
    EXPECT_EQ(verdict({0, 0, 0}, 4), Result::unfinished);
    EXPECT_EQ(verdict({0, 40, 0, 0}, 5), Result::unfinished);
}

TEST(Td, RandomEndingsArePlayableAndVaried) {
    std::set<std::string> materials;
    for (std::uint64_t seed = 0; seed < 10'000; ++seed) {
        GameState<Chess> game;
        Random random(seed);
        ASSERT_TRUE(start_self_play(game, {.ending_share = 1}, random));
        ASSERT_FALSE(game.outcome().over());
        const std::string fen = chess::to_fen(game.position());
        ASSERT_EQ(chess::parse_fen(fen), game.position());
        std::string letters;
        std::ranges::copy_if(fen.substr(0, fen.find(' ')), std::back_inserter(letters), [](char c) { return c > '9'; });
        std::ranges::sort(letters);
        ASSERT_THAT(letters.size(), testing::AllOf(testing::Ge(3), testing::Le(6)));
        materials.insert(letters);
    }
    EXPECT_THAT(materials, testing::IsSupersetOf({"BKNk", "KQkr", "KPk", "Kkp", "KPRkr"}));

    GameState<Chess> game;
    Random random(1);
    EXPECT_FALSE(start_self_play(game, {.ending_share = 0}, random));
}

TEST(Td, WideningKeepsTheFunction) {
    const NnueDesign design{.hidden = 5, .relations = true, .related_units = 3, .patterns = true, .mixing_units = 4};
    const Nnue narrow(PieceSquares::of<Chess>(), design, Random(1));
    Trainable state(narrow.parameters(), {});
    Random random(2);
    for (const auto& entry : state.weights.entries()) state.weights.randomise(entry.parameter, 0.1F, random);
    const auto before = model_predictors<Chess>(narrow.model(state.weights))();
    const auto wide = narrow.doubled(Random(3));
    state.widen(wide->parameters());
    const auto after = model_predictors<Chess>(wide->model(state.weights))();
    EXPECT_EQ(NnueDesign::of(wide->model()).hidden, 10);
    for_random_positions<Chess>(2, 4, [&](const GameState<Chess>& game) {
        ASSERT_NEAR(after->logits({&game.position(), 1})[0], before->logits({&game.position(), 1})[0], 1e-5);
    });
}

TEST(Td, PatternsAndMixingUnitsComeLateAndThenLearn) {
    ThreadExecutor threads(1);
    StepContext context(threads);
    const auto has_them = [](const Learner& learner) {
        const NnueDesign design = NnueDesign::of(learner.model());
        EXPECT_EQ(design.patterns, design.mixing_units > 0);
        return design.patterns;
    };
    TdLearner<Chess> learner({.hidden = 4, .games_per_step = 2, .nodes = 5, .batch = 64, .lean_positions = 400});
    learner.advance(context);
    ASSERT_FALSE(has_them(learner));
    // A run that starts from such a model still gets them.
    const Model lean = learner.model();
    EXPECT_FALSE(has_them(*make_learner({}, &lean)));
    EXPECT_TRUE(has_them(*make_learner({{"lean_positions", "10"}}, &lean)));

    for (int step = 0; step < 20; ++step) learner.advance(context);
    ASSERT_TRUE(has_them(learner));
    const NnueWeights weights(PieceSquares::of<Chess>(), learner.model());
    for (const std::vector<float>& from_zero : {weights.pattern_weight, weights.mixing_output})
        EXPECT_THAT(from_zero, testing::Contains(testing::Ne(0)));
    EXPECT_REFUSED(TdLearner<Draughts>({.lean_positions = 5}), "applies only to an nnue with patterns");
}

TEST(Td, ARunResumesOnEitherSideOfItsGrowth) {
    const TdSettings settings{
        .hidden = 4, .games_per_step = 2, .nodes = 5, .batch = 64, .widening = 10, .lean_positions = 400};
    ThreadExecutor threads(1);
    StepContext context(threads);
    TdLearner<Chess> unbroken(settings);
    Model checkpoint = unbroken.checkpoint();
    for (int step = 0; step < 8; ++step) {
        TdLearner<Chess> resumed(settings);
        resumed.restore(checkpoint);
        resumed.advance(context);
        unbroken.advance(context);
        checkpoint = resumed.checkpoint();
        ASSERT_TRUE(bytes_of(checkpoint) == bytes_of(unbroken.checkpoint())) << step;
    }
    EXPECT_GT(checkpoint.file.at("hidden.bias").shape.size(), 4);
    EXPECT_TRUE(checkpoint.file.tensors.contains("patterns.weight"));
}

}  // namespace chessrl::test
