#include <chessrl/learn/online_td/detail/controllers.hpp>

#include <cmath>
#include <set>

#include "support.hpp"

namespace chessrl::test {

/// One game, whose every move is a step.
static OnlineTdSettings small_online() {
    return {.hidden = 8,
            .search = {{3}, 2, 0.5},
            .ply_cap = 60,
            .batch = 2,
            .lr = 1e-3,
            .parallel_games = 1,
            .moves_per_step = 1};
}

static OnlineTdSettings small_parallel() {
    return {
        .hidden = 8, .search = {{3}, 2, 0.5, 4}, .ply_cap = 12, .batch = 4, .parallel_games = 3, .moves_per_step = 5};
}

template <Game G>
static StepReport advance(OnlineTdLearner<G>& learner, int steps) {
    Executor executor;
    StepContext context(executor);
    StepReport report;
    while (steps-- > 0) report = learner.advance(context);
    return report;
}

static std::vector<float> weights_of(const Learner& learner) {
    const Model model = learner.model();
    return model.file.get<float>("hidden.weight", model.file.at("hidden.weight").shape);
}

TEST(OnlineTd, TheSourcesNetworkHasItsParameters) {
    EXPECT_EQ(OnlineTdLearner<Chess>(OnlineTdSettings::preset("causal")).model().parameter_count(), 312'321);
}

TEST(OnlineTd, AMirrorImageKeepsEachCastlingRightOnItsRook) {
    InputBatch batch;
    Encoding::of<Chess>("piece-planes")
        .add<Chess>(chess::parse_fen("r3k3/8/8/8/8/8/8/4K2R b Kq - 0 1"), {}, batch, true);
    std::vector<std::uint64_t> expected(15);
    expected[3] = expected[13] = 1;           // a1
    expected[5] = 1 << 3;                     // d1
    expected[9] = expected[14] = 1ULL << 63;  // h8
    expected[11] = 1ULL << 59;                // d8
    for (std::size_t plane = 0; plane < 15; ++plane) EXPECT_EQ(batch.planes.at(plane).cells, expected[plane]) << plane;
}

TEST(OnlineTd, AnUpdateMovesAPositionAndItsMirrorImage) {
    const std::array positions{chess::parse_fen("4k3/8/8/8/8/1N6/P7/K7 b - - 0 1"),
                               chess::parse_fen("3k4/8/8/8/8/6N1/7P/7K b - - 0 1")};
    for (OnlineTdSettings settings : {OnlineTdSettings{}, {.network = "value-cnn", .channels = {8, 8}}}) {
        settings.batch = 1;
        settings.lr = 3e-3;
        settings.loss = "squared";
        OnlineNetwork<Chess> online(settings);
        for (int update = 0; update < 400; ++update) online.train_towards(positions[0], -0.6F);
        for (const float logit : online.logits(positions)) EXPECT_NEAR(std::tanh(logit / 2), -0.6, 0.02);
        EXPECT_EQ(online.take_losses().updates, 400);
    }
}

TEST(OnlineTd, TheSearchSeesEachUpdateAtOnce) {
    const chess::Position parent;
    const chess::Move move = Chess::parse_move(parent, "Nf3");
    const chess::Position child = Chess::play(parent, move);
    OnlineNetwork<Chess> online({.hidden = 8, .batch = 1});
    const ChildScorer<Chess> scorer = online.scorer();
    for (int update = 0; update < 3; ++update) {
        const float before = scorer({parent, {&move, 1}, {&child, 1}})[0];
        EXPECT_NEAR(before, online.logits({&child, 1})[0], 0.02);
        online.train_towards(child, 0.9F);
        EXPECT_GT(scorer({parent, {&move, 1}, {&child, 1}})[0], before + 0.05);
    }
}

TEST(OnlineTd, WithQuiescenceItLearnsOnlyQuietPositions) {
    const auto learns = [](int quiescence, const char* fen, const char* best) {
        const chess::Position position = chess::parse_fen(fen);
        return OnlineNetwork<Chess>({.hidden = 8, .search = {.quiescence = quiescence}})
            .learns(position, Chess::parse_move(position, best));
    };
    EXPECT_TRUE(learns(8, "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "e5"));
    EXPECT_FALSE(learns(8, "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "exd5"));
    EXPECT_FALSE(learns(8, "4k3/4r3/8/8/8/8/8/4K3 w - - 0 1", "Kd1"));
    EXPECT_TRUE(learns(0, "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "exd5"));
}

TEST(OnlineTd, ParallelGamesGiveTheSameBitsOnThreadsWatchedAndResumed) {
    OnlineTdLearner<Chess> whole(small_parallel());
    advance(whole, 4);
    OnlineTdLearner<Chess> resumed(small_parallel());
    resumed.restore(whole.checkpoint());
    advance(whole, 4);

    std::vector<BoardEvent> events;
    ThreadExecutor threads(3);
    StepContext context(threads, nullptr, [&](const BoardEvent& event) { events.push_back(event); });
    for (int step = 0; step < 4; ++step) resumed.advance(context);
    EXPECT_TRUE(bytes_of(resumed.checkpoint()) == bytes_of(whole.checkpoint()));
    EXPECT_EQ(whole.progress().games, 3 * (8 * 5 / 12));
    EXPECT_GT(whole.checkpoint().file.count("state.replay.total"), 100);

    // Each step shows one search, which ends at its root, and then the move.
    EXPECT_EQ(std::ranges::count(events, BoardEvent::Kind::game, &BoardEvent::kind), 4);
    const BoardEvent& root = events.at(events.size() - 2);
    std::vector<std::string> earlier = events.back().moves;
    earlier.pop_back();
    EXPECT_EQ(root.start, Chess::format_position(game_at<Chess>(events.back().start, join(earlier, " ")).position()));
    EXPECT_TRUE(root.moves.empty());
}

TEST(OnlineTd, ADamagedGameInACheckpointIsRefused) {
    OnlineTdLearner<Chess> learner(small_parallel());
    advance(learner, 1);
    const auto damaged = [&](const std::function<void(Bytes&)>& edit) {
        Model checkpoint = learner.checkpoint();
        const auto bytes = std::make_shared<Bytes>(*checkpoint.file.at("state.games_under_way").bytes);
        edit(*bytes);
        checkpoint.file.tensors.erase("state.games_under_way");
        checkpoint.file.add("state.games_under_way", {"U8", Shape{bytes->size()}, bytes});
        OnlineTdLearner<Chess> resumed(small_parallel());
        resumed.restore(checkpoint);
        advance(resumed, 1);
    };
    EXPECT_REFUSED(damaged([](Bytes& bytes) { bytes.pop_back(); }), "ends too early");
    EXPECT_REFUSED(damaged([](Bytes& bytes) { bytes[bytes.size() - sizeof(OnlinePly)] = std::byte{255}; }),
                   "game is damaged");
}

TEST(OnlineTd, UpdatesAtEveryInteriorNodeAndNeverAtAWeightOfOne) {
    OnlineTdSettings settings{
        .hidden = 8, .search = {{3}, 3, 0.5}, .opening_plies = 0, .batch = 1, .parallel_games = 1, .moves_per_step = 1};
    OnlineTdLearner<Chess> learner(settings);
    advance(learner, 1);
    EXPECT_EQ(learner.checkpoint().file.count("state.adam.steps"), 1 + 3 + 9);

    settings.search.heuristic_weight = 1;
    settings.parallel_games = 3;
    settings.moves_per_step = 10;
    OnlineTdLearner<Draughts> idle(settings);
    const std::vector before = weights_of(idle);
    while (idle.progress().games < 2) advance(idle, 1);
    EXPECT_EQ(idle.checkpoint().file.count("state.adam.steps"), 0);
    EXPECT_EQ(weights_of(idle), before);
}

TEST(OnlineTd, AStopInsideASearchLeavesNoTrace) {
    OnlineTdLearner<Chess> whole(small_online());
    OnlineTdLearner<Chess> stopped(small_online());
    for (auto* learner : {&whole, &stopped}) {
        learner->change({5, "heuristic_weight", "0.9"});
        advance(*learner, 5);
    }
    std::atomic<bool> stop = false;
    int nodes = 0;
    Executor executor;
    StepContext context(executor, &stop, [&](const BoardEvent&) { stop = ++nodes == 3; });
    EXPECT_THROW(stopped.advance(context), Interrupted);
    EXPECT_EQ(nodes, 3);
    EXPECT_TRUE(bytes_of(stopped.checkpoint()) == bytes_of(whole.checkpoint()));
    advance(whole, 3);
    advance(stopped, 3);
    EXPECT_TRUE(bytes_of(stopped.checkpoint()) == bytes_of(whole.checkpoint()));
}

TEST(OnlineTd, ACheckpointKeepsTheGameTheControllersAndTheChanges) {
    OnlineTdSettings settings = small_online();
    settings.adaptive_scaling = true;
    settings.weight_controller = "divergence";
    OnlineTdLearner<Draughts> whole(settings);
    advance(whole, 20);
    whole.change("post-game-epochs", "2");
    whole.change({300, "lr", "0.002"});
    advance(whole, 230);
    ASSERT_GT(whole.progress().games, 2);
    EXPECT_LT(SelectiveOptions::of(whole.model()).heuristic_weight, 0.5);

    OnlineTdLearner<Draughts> resumed(settings);
    resumed.restore(whole.checkpoint());
    advance(whole, 150);
    advance(resumed, 150);
    EXPECT_TRUE(bytes_of(resumed.checkpoint()) == bytes_of(whole.checkpoint()));
    EXPECT_THAT(whole.model().recipe, testing::HasSubstr(R"("changes":["20:post_game_epochs=2","300:lr=0.002"])"));

    EXPECT_REFUSED(whole.change("hidden", "4"), "only some settings can change");
    EXPECT_REFUSED(whole.change("lr", "7"), "lr must be");
    EXPECT_REFUSED(whole.change({3, "lr", "0.1"}), "a step that is done");
}

TEST(OnlineTd, ShowsItsGameAndItsThinkingAndNoTwoGamesAreTheSame) {
    OnlineTdLearner<Chess> learner(small_online());
    std::set<std::string> tenth_positions;
    int thoughts = 0;
    Executor executor;
    StepContext context(executor, nullptr, [&](const BoardEvent& event) {
        const auto game = game_at<Chess>(event.start, join(event.moves, " "));
        EXPECT_EQ(Chess::format_position(game.position()), event.position);
        if (event.kind == BoardEvent::Kind::thinking) ++thoughts;
        if (event.kind == BoardEvent::Kind::game && game.plies() == 10) tenth_positions.insert(event.position);
    });
    while (learner.progress().games < 5) learner.advance(context);
    EXPECT_EQ(tenth_positions.size(), 5);
    EXPECT_GT(thoughts, 3 * learner.progress().steps);
}

TEST(OnlineTd, OutgrowsTheHeuristicWhoseWeightFallsToZero) {
    OnlineTdLearner<Draughts> learner({.hidden = 16, .adaptive_weight_smoothing = 0.95});
    const auto score = [&] {
        return match<Draughts>(SelectivePlayer(learner.model()), HeuristicPlayer{},
                               {.pairs = 40, .limits = {.depth = 2}})
            .score();
    };
    EXPECT_LT(score(), 0.2);
    while (learner.progress().games < 600) advance(learner, 1);
    EXPECT_EQ(SelectiveOptions::of(learner.model()).heuristic_weight, 0);
    EXPECT_GT(score(), 0.6);
}

TEST(Controllers, TheWeightFallsOnlyWhileTheNetworkPredictsBetter) {
    EXPECT_FLOAT_EQ(next_lead(0, 0.1F, 0.228F), 0.0005F);
    EXPECT_FLOAT_EQ(next_lead(0.01F, 0.2F, 0.21F), 0.01F);
    EXPECT_FLOAT_EQ(weight_by_lead(0.4F, 0.5F, 0.001F, 0.9F), 0.36F);
    EXPECT_FLOAT_EQ(weight_by_lead(0.4F, 0.5F, -0.001F, 0.9F), 0.41F);
    EXPECT_EQ(weight_by_lead(0.5F, 0.5F, 0, 0.9F), 0.5F);
    EXPECT_EQ(weight_by_lead(0.005F, 0.5F, 0.001F, 0.9F), 0);
    EXPECT_GT(weight_by_lead(0, 0.5F, -0.001F, 0.999F), 0);
    EXPECT_EQ(weight_by_lead(0.001F, 0.5F, 0.001F, 1), 0.001F);
}

TEST(Controllers, TheWeightAnnealsByTheSourcesFormula) {
    EXPECT_FLOAT_EQ(annealed_weight(0.5F, 0.5F, 0.03F, 0.8F), 0.8F * 0.5F + 0.2F * 0.1F);
    EXPECT_EQ(annealed_weight(0.5F, 0.5F, 0.4F, 0.8F), 0.5F);
    EXPECT_EQ(annealed_weight(0.1F, 0.5F, 0.12F, 0.8F), 0.1F);
    EXPECT_EQ(annealed_weight(0.5F, 0.5F, 0, 1), 0.5F);
}

TEST(Controllers, TheRateDecaysWithTheGames) {
    EXPECT_FLOAT_EQ(decayed_rate(0.01, 100, 0.5, 0), 0.01F);
    EXPECT_NEAR(decayed_rate(0.01, 100, 0.5, 300), 0.005, 1e-8);
}

TEST(Controllers, ScalingSplitsTheGapBetweenEpochsAndRate) {
    const auto scaled = [](std::uint64_t online, int epochs) {
        const auto [count, rate] = adaptive_scaling(online, 100, epochs, 20);
        return std::pair(count, rate);
    };
    EXPECT_EQ(scaled(4000, 2), std::pair(2, 1.0F));
    EXPECT_EQ(scaled(16000, 2), std::pair(4, 0.5F));
    EXPECT_EQ(scaled(1'000'000, 2), std::pair(8, 0.25F));
    EXPECT_EQ(scaled(10, 2), std::pair(1, 4.0F));
    EXPECT_EQ(scaled(4000, 0), std::pair(0, 1.0F));
}

}  // namespace chessrl::test
