// What every game must do, and what must work on every game.

#include <sstream>

#include "support.hpp"

namespace chessrl::test {

template <class G>
class Conformance : public testing::Test {};

using Games = testing::Types<Chess, Draughts>;
TYPED_TEST_SUITE(Conformance, Games);

template <Game G>
static std::vector<int> sorted_features(const typename G::Position& position) {
    std::vector<int> features;
    G::for_each_piece(position, [&](Placed piece) { features.push_back(PieceSquares::feature<G>(white, piece)); });
    std::ranges::sort(features);
    return features;
}

TYPED_TEST(Conformance, NoisyAndQuietMovesMakeUpTheLegalOnes) {
    using G = TypeParam;
    for_random_positions<G>(40, 1, [](const GameState<G>& game) {
        const auto legal = game.legal_moves();
        typename G::MoveList parts;
        G::noisy_moves(game.position(), parts);
        const std::size_t noisy = parts.size();
        G::quiet_moves(game.position(), parts);
        ASSERT_EQ(G::count_moves(game.position()), legal.size());
        ASSERT_TRUE(std::ranges::is_permutation(parts, legal));
        Random random(G::hash(game.position()));
        const auto picked = legal.empty() ? std::nullopt : std::optional(Random(random).pick(legal));
        ASSERT_EQ(G::random_move(game.position(), random), picked);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            ASSERT_EQ(std::ranges::count(legal, parts[i]), 1);
            ASSERT_EQ(G::is_noisy(game.position(), parts[i]), i < noisy);
            ASSERT_TRUE(G::find_move(game.position(), G::move_key(parts[i])));
        }
    });
}

TYPED_TEST(Conformance, ChangesTurnOnePositionsPiecesIntoTheNexts) {
    using G = TypeParam;
    for_random_positions<G>(20, 2, [](const GameState<G>& game) {
        for (const auto move : game.legal_moves()) {
            std::vector<int> features = sorted_features<G>(game.position());
            G::for_each_change(
                game.position(), move,
                [&](Placed piece) { ASSERT_EQ(std::erase(features, PieceSquares::feature<G>(white, piece)), 1); },
                [&](Placed piece) { features.push_back(PieceSquares::feature<G>(white, piece)); });
            std::ranges::sort(features);
            const auto next = G::play(game.position(), move);
            ASSERT_EQ(features, sorted_features<G>(next));
            ASSERT_EQ(G::side_to_move(next), !game.side_to_move());
            ASSERT_NE(G::hash(next), G::hash(game.position()));
        }
    });
}

TYPED_TEST(Conformance, NotationRoundTrips) {
    using G = TypeParam;
    for_random_positions<G>(12, 3, [](const GameState<G>& game) {
        const auto& position = game.position();
        ASSERT_EQ(G::hash(parse_position<G>(G::format_position(position), true)), G::hash(position));
        for (const auto move : game.legal_moves()) {
            ASSERT_EQ(G::parse_move(position, G::format_move(position, move)), move);
            ASSERT_EQ(G::parse_move(position, G::record_move(position, move)), move);
        }
    });
}

TYPED_TEST(Conformance, WrittenGamesAreReadBack) {
    using G = TypeParam;
    for_random_positions<G>(20, 9, [](const GameState<G>& game) {
        if (!game.outcome().over()) return;
        const std::string name = R"(a "]b\ {c)";
        std::istringstream in(format_record(game, {.white = name, .outcome = game.outcome()}));
        int games = 0;
        const auto check = [&](const GameState<G>& read, const RawRecord& record) {
            ++games;
            EXPECT_EQ(read.position(), game.position());
            EXPECT_EQ(record.result, game.outcome().result);
            EXPECT_EQ(record.tag("White"), name);
        };
        read_records<G>(in, {check, [](std::size_t, const std::string& cause) { ADD_FAILURE() << cause; }});
        ASSERT_EQ(games, 1);
    });
}

TYPED_TEST(Conformance, TheVectorEnvsDenseFormsMatchItsGames) {
    using G = TypeParam;
    VectorEnv<G> env(3, {.seed = 5, .ply_cap = 60, .opening_plies = 40});
    const std::size_t inputs = env.encoding().inputs;
    std::vector<float> dense(env.size() * inputs);
    std::vector<std::uint8_t> masks(env.size() * env.action_count);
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
                ASSERT_NE(std::exchange(masks[i * env.action_count + action], 2), 0);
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
    const Comparison result =
        compare<G>(PolicyPlayer(learner.model()), PolicyPlayer(untrained), {GreedyPlayer{}}, {.pairs = 100});
    EXPECT_GT(result.rows[0].interval.low, 0);
}

TYPED_TEST(Conformance, SymmetriesUndoThemselves) {
    using G = TypeParam;
    for (int square = 0; square < G::squares; ++square) {
        EXPECT_EQ(G::view(white, square), square);
        EXPECT_EQ(G::view(black, G::view(black, square)), square);
        EXPECT_EQ(G::mirror(G::mirror(square)), square);
    }
}

TYPED_TEST(Conformance, RelationsAreTheSameFromBothSidesAndInTheMirror) {
    using G = TypeParam;
    for_random_positions<G>(10, 10, [](const GameState<G>& game) {
        const auto counts = [&](Color viewer, bool mirrored) {
            PieceSets pieces;
            G::for_each_piece(game.position(), [&](Placed piece) {
                const int square = G::view(viewer, mirrored ? G::mirror(piece.square) : piece.square);
                pieces.toggle({piece.color == viewer ? white : black, piece.kind, square});
            });
            std::vector<int> sums(2 * G::relations);
            G::for_each_relation(pieces, [&](Color color, int index, int count) {
                sums.at(2 * index + (color == viewer ? 0 : 1)) += count;
            });
            return std::pair(sums, G::stage(pieces));
        };
        ASSERT_EQ(counts(black, false), counts(white, false));
        ASSERT_EQ(counts(white, true), counts(white, false));
    });
}

TYPED_TEST(Conformance, PackedBoardsUnpackToBothViews) {
    using G = TypeParam;
    const PieceSquares encoding = PieceSquares::of<G>();
    for_random_positions<G>(6, 4, [&](const GameState<G>& game) {
        Bytes packed(encoding.packed_size());
        PieceSquares::pack<G>(game.position(), packed.data());
        ASSERT_TRUE(encoding.is_valid(packed.data()));
        for (const bool mirrored : {false, true}) {
            SparseBatch batch;
            encoding.unpack(packed.data(), mirrored, true, batch);
            for (const int row : {0, 1}) {
                std::vector<std::uint32_t> expected;
                G::for_each_piece(game.position(), [&](Placed piece) {
                    if (mirrored) piece.square = G::mirror(piece.square);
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
    const Nnue fresh(PieceSquares::of<G>(), Nnue::Design{24, true}, Random(5));  // not a whole number of blocks
    Parameters parameters = fresh.parameters();  // NOLINT(performance-unnecessary-copy-initialization): it is changed
    Random random(5);
    for (const auto& entry : parameters.entries()) parameters.randomise(entry.parameter, 0.15F, random);
    const Model model = fresh.model(parameters);
    const auto floats = model_valuers<G>(model)();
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
        if (game.outcome().over() || game.plies() % 5 != 0 || sorted_features<G>(game.position()).size() > 10) return;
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
    for (int step = 0; step < 25; ++step) learner.advance(context);
    const MatchResult result =
        match<G>(AlphaBetaPlayer(learner.model()), AlphaBetaPlayer(untrained), {.pairs = 20, .limits = {.nodes = 200}});
    EXPECT_GT(result.score(), 0.75);
}

}  // namespace chessrl::test
