// What every game must do, and what must work on every game.

#include <chessrl/games/conformance.hpp>

#include "support.hpp"

namespace chessrl::test {

template <class G>
class Conformance : public testing::Test {};

using Games = testing::Types<Chess, Draughts, Connect4>;
TYPED_TEST_SUITE(Conformance, Games);

TYPED_TEST(Conformance, ThePublishedSuitePasses) {
    EXPECT_THAT(conformance_faults<TypeParam>({.games = 12}), testing::IsEmpty());
}

TYPED_TEST(Conformance, TheVectorEnvsDenseFormsMatchItsGames) {
    using G = TypeParam;
    VectorEnv<G> env(3, {.seed = 5, .ply_cap = 60, .opening_plies = 40});
    const std::size_t inputs = env.encoding().inputs;
    std::vector<float> dense(env.size() * inputs);
    std::vector<std::uint8_t> masks(env.size() * env.action_count());
    Random random(5);
    for (int step = 0; step < 300; ++step) {
        env.dense_observations(dense);
        env.legal_masks(masks);
        std::vector<std::uint32_t> choices(env.size());
        for (std::size_t i = 0; i < env.size(); ++i) {
            const Color viewer = env.game(i).side_to_move();
            G::for_each_piece(env.game(i).position(),
                              [&](Placed piece) { dense[i * inputs + PieceSquares::feature<G>(viewer, piece)] -= 1; });
            ASSERT_THAT(std::span(dense).subspan(i * inputs, inputs - G::state_features), testing::Each(0));
            for (const auto move : env.legal_moves(i)) {
                const std::uint32_t action = G::view(viewer, G::from(move)) * G::squares + G::view(viewer, G::to(move));
                ASSERT_NE(std::exchange(masks[i * env.action_count() + action], 2), 0);
                ASSERT_EQ(G::to(env.legal_moves(i)[env.choice_of(i, action)]), G::to(move));
            }
            choices[i] = random.below(env.legal_moves(i).size());
        }
        ASSERT_EQ(std::ranges::count(masks, 1), 0);
        env.step(choices);
    }
}

TYPED_TEST(Conformance, A2cImprovesOnItsUntrainedSelf) {
    using G = TypeParam;
    A2cLearner<G> learner({.hidden1 = 64, .hidden2 = 32, .eval_every = 0});
    const Model untrained = learner.model();
    ThreadExecutor threads;
    StepContext context(threads);
    for (int step = 0; step < 400; ++step) learner.advance(context);
    const auto against_random = [](const Model& model) {
        return match<G>(PolicyPlayer(model), RandomPlayer{}, {.pairs = 500}).score();
    };
    // The difference of two such scores has a standard error of at most 0.022.
    EXPECT_GT(against_random(learner.model()), against_random(untrained) + 0.044);
}

TYPED_TEST(Conformance, PackedBoardsUnpackToBothViews) {
    using G = TypeParam;
    const PieceSquares encoding = PieceSquares::of<G>();
    for_random_positions<G>(6, 4, [&](const GameState<G>& game) {
        Bytes packed(encoding.packed_size());
        PieceSquares::pack<G>(game.position(), packed.data());
        ASSERT_TRUE(encoding.is_valid(packed.data()));
        for (const int symmetry : {0, 1}) {
            SparseBatch batch;
            encoding.unpack(packed.data(), symmetry, true, batch);
            for (const int row : {0, 1}) {
                std::vector<std::uint32_t> expected;
                G::for_each_piece(game.position(), [&](Placed piece) {
                    if (symmetry == 1) piece.square = G::mirror(piece.square);
                    expected.push_back(
                        PieceSquares::feature<G>(row == 0 ? game.side_to_move() : !game.side_to_move(), piece));
                });
                ASSERT_TRUE(std::ranges::is_permutation(
                    expected, std::span(batch.columns).subspan(batch.offsets[row], expected.size())));
            }
        }
    });
}

TYPED_TEST(Conformance, TheIncrementalEvaluatorMatchesARefreshAndTheFloatNetwork) {
    using G = TypeParam;
    const Nnue fresh(PieceSquares::of<G>(), NnueDesign{24, true}, Random(5));  // not a whole number of blocks
    Parameters parameters = fresh.parameters();  // NOLINT(performance-unnecessary-copy-initialization): it is changed
    Random random(5);
    for (const auto& entry : parameters.entries()) parameters.randomise(entry.parameter, 0.15F, random);
    const Model model = fresh.model(parameters);
    const auto floats = model_predictors<G>(model)();
    NnueEvaluator<G> incremental(model);
    CachedEvaluator<G, NnueEvaluator<G>> refreshed(incremental);
    for_random_positions<G>(8, 6, [&](const GameState<G>& game) {
        const auto& position = game.position();
        incremental.reset(position);
        const int before = incremental.evaluate(position);
        ASSERT_NEAR(before, score_per_logit * floats->logits({&position, 1})[0], 1.5);
        for (const auto move : game.legal_moves()) {
            const auto next = G::play(position, move);
            incremental.push(position, move);
            refreshed.reset(next);
            ASSERT_EQ(incremental.evaluate(next), refreshed.evaluate(next));
            incremental.pop();
        }
        ASSERT_EQ(incremental.evaluate(position), before);
    });
}

/// Minimax with no pruning at all.
template <Game G>
static int plain_minimax(const GameState<G>& game, int depth, int ply) {
    if (const Outcome outcome = game.outcome(); outcome.over())
        return reward(outcome.result, game.side_to_move()) * (win_score - ply);
    const auto& position = game.position();
    const auto moves = game.legal_moves();
    const bool forced = G::captures_are_compulsory && G::is_capture(position, moves[0]);
    int best = ply < depth || forced ? -win_score : G::material(position) + G::advancement(position);
    for (const auto move : moves) {
        if (ply >= depth && !G::is_capture(position, move)) continue;
        GameState<G> next = game;
        next.play(move);
        best = std::max(best, -plain_minimax(next, depth, ply + 1));
    }
    return best;
}

TYPED_TEST(Conformance, TheDepthYardstickIsExactMinimax) {
    using G = TypeParam;
    int checked = 0;
    for_random_positions<G>(10, 7, [&](const GameState<G>& game) {
        if (game.outcome().over() || game.plies() % 5 != 0 ||
            conformance::sorted_pieces<G>(game.position()).size() > 10)
            return;
        auto best = game.legal_moves();
        const int value = MinimaxAgent<G>(2).keep_best(game, best);
        ASSERT_EQ(value, plain_minimax(game, 2, 0));
        for (const auto move : game.legal_moves()) {
            GameState<G> next = game;
            next.play(move);
            ASSERT_EQ(-plain_minimax(next, 2, 1) == value, std::ranges::count(best, move) == 1);
        }
        ++checked;
    });
    EXPECT_GT(checked, 10);
}

TYPED_TEST(Conformance, TheSearchGivesALegalLineUnderAnyNodeLimit) {
    using G = TypeParam;
    const auto agent = material_searchers<G>()({.hash_bytes = 1 << 12});
    Random random(8);
    for_random_positions<G>(6, 8, [&](const GameState<G>& game) {
        if (game.legal_moves().empty()) return;
        const std::uint64_t nodes = 1 + random.below(1 << random.below(12));
        const Decision<G> decision = agent->choose({game, {.nodes = nodes}});
        ASSERT_LE(decision.nodes, nodes + 4);
        ASSERT_FALSE(decision.line.empty());
        for (GameState<G> line = game; const auto move : decision.line) {
            ASSERT_EQ(std::ranges::count(line.legal_moves(), move), 1);
            line.play(move);
        }
    });
}

TYPED_TEST(Conformance, TdLearnsToBeatItsUntrainedSelf) {
    using G = TypeParam;
    TdLearner<G> learner({.hidden = 16, .games_per_step = 64, .nodes = 20});
    const Model untrained = learner.model();
    ThreadExecutor threads;
    StepContext context(threads);
    const int steps = std::is_same_v<G, Connect4> ? 250 : 25;  // its games have far fewer positions
    for (int step = 0; step < steps; ++step) learner.advance(context);
    const MatchResult result = match<G>(AlphaBetaPlayer(learner.model()), AlphaBetaPlayer(untrained),
                                        {.pairs = 100, .limits = {.nodes = 200}});
    // In Connect Four the search alone finds much, and the trained network scores only about 75%.
    EXPECT_GT(result.score(), (std::is_same_v<G, Connect4> ? 0.65 : 0.75));
}

}  // namespace chessrl::test
