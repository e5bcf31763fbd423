// The Network seam: the registry, layer graphs, small boards, mirror images, and the forms of the nnue.

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/games/connect_four/connect_four.hpp>

#include "support.hpp"

namespace chessrl::test {
namespace {

GameEncodings chess_encodings() { return GameEncodings::of<Chess>(); }

/// The network's model with noise on every weight, so that none is zero.
Model noisy_model(const Network& network, float bound = 0.1F) {
    Random random(4);
    Parameters noise = network.parameters();
    for (const auto& entry : noise.entries()) noise.randomise(entry.parameter, bound, random);
    noise.values().blend(1, network.parameters().values(), 1);
    return network.model(noise);
}

/// Expects two models to give the same values on random games.
void expect_same_logits(const Model& first, const Model& second, float tolerance) {
    const auto one = model_predictors<Chess>(first)();
    const auto other = model_predictors<Chess>(second)();
    for_random_positions<Chess>(1, 4, [&](const GameState<Chess>& game) {
        ASSERT_NEAR(one->logits({&game.position(), 1})[0], other->logits({&game.position(), 1})[0], tolerance);
    });
}

KingBuckets king_buckets_by_rank(std::size_t squares) {
    std::vector<int> table(squares, 2);
    std::fill_n(table.begin(), squares / 8, 0);
    table[squares / 8 - 1] = 1;
    return KingBuckets(table);
}

std::vector<NnueDesign> nnue_designs() {
    return {{.hidden = 24, .relations = true},
            {.hidden = 8, .relations = true, .related_units = 5},
            {.hidden = 9, .relations = true, .related_units = 18, .patterns = true, .mixing_units = 19},
            {.hidden = 16, .relations = true, .mixing_units = 4},
            {.hidden = 16, .relations = true, .linear_path = false, .patterns = true},
            {.hidden = 24, .linear_path = false},
            {.hidden = 16, .relations = true, .linear_path = false, .related_units = 3},
            {.hidden = 16, .king_buckets = king_buckets_by_rank(32), .output_buckets = 2, .scale = 200},
            {.hidden = 16, .relations = true, .king_buckets = king_buckets_by_rank(64), .layers = {4}},
            {.hidden = 272, .linear_path = false, .output_buckets = 8, .qa = 1000, .qb = 256},
            {.hidden = 32, .linear_path = false, .king_buckets = king_buckets_by_rank(32), .output_buckets = 3},
            {.hidden = 20,
             .linear_path = false,
             .king_buckets = king_buckets_by_rank(64),
             .output_buckets = 2,
             .layers = {5, 7}}};
}

std::string graph_of_layers(std::string_view layers) { return fmt::format(R"({{"layers": [{}]}})", layers); }

/// A network from outside the library: the logit is a weighted sum of the pieces.
class PieceSum final : public Network {
public:
    PieceSum(const GameEncodings& game, const Model* model, Backend& backend)
        : Network("piece-sum", Encoding(game.pieces), backend), layer_(parameters_, "sum", game.pieces.inputs(), 1) {
        if (model != nullptr) model->fill(parameters_);
    }

    Heads forward(GradGraph& graph, const InputBatch& batch, const HeadRequest& request) const override {
        return value_heads(dense(sparse_input(graph, batch.sparse, encoding().inputs), layer_), request);
    }

private:
    Layer layer_;
};

}  // namespace

TEST(Networks, EachBuiltInOneEqualsItsOwnGraph) {
    std::vector<Model> models;
    for (const char* name : {"resnet", "cnn", "actor-critic", "value-cnn"})
        models.push_back(noisy_model(*make_network(chess_encodings(), {name, {3, 4}, 1, View::white}, Random(1))));
    for (const NnueDesign& design : nnue_designs())
        models.push_back(noisy_model(Nnue(chess_encodings().pieces, design, Random(1))));
    for (const Model& model : models) {
        Model as_graph = model;
        as_graph.architecture = "graph";
        as_graph.file.metadata["graph"] = load_network(chess_encodings(), model)->graph();
        SCOPED_TRACE(as_graph.file.metadata["graph"]);
        EXPECT_EQ(has_policy(as_graph), has_policy(model));
        expect_same_logits(model, as_graph, 1e-4F);
    }
}

TEST(Networks, AProgramsOwnArchitectureTrainsAndPlays) {
    const Architecture own{.name = "piece-sum",
                           .load = [](const GameEncodings& game, const Model& model,
                                      Backend& backend) { return std::make_unique<PieceSum>(game, &model, backend); },
                           .make = [](const GameEncodings& game, const NetworkDesign&, Random,
                                      Backend& backend) { return std::make_unique<PieceSum>(game, nullptr, backend); }};
    register_architecture(own);
    EXPECT_REFUSED(register_architecture(own), "already an architecture");
    const auto learner =
        make_learner({{"game", "draughts"}, {"network", "piece-sum"}, {"games_per_step", "16"}, {"nodes", "10"}});
    const AlphaBetaPlayer untrained(learner->model());
    Executor executor;
    StepContext context(executor);
    for (int step = 0; step < 12; ++step) learner->advance(context);
    EXPECT_EQ(learner->model().architecture, "piece-sum");
    EXPECT_GT(
        match<Draughts>(AlphaBetaPlayer(learner->model()), untrained, {.pairs = 15, .limits = {.depth = 2}}).score(),
        0.7);
}

TEST(LayerGraph, ABadDescriptionNamesTheLayerAndTheCause) {
    const std::string end = R"({"type": "dense", "outputs": 1}, {"type": "value"})";
    const std::string conv = R"({"name": "a", "type": "conv", "outputs": 4}, )";
    const std::vector<std::pair<std::string, std::string>> faults{
        {R"({"name": "a", "type": "lstm"}, )" + end, R"(layer 1 "a": type must be one of sparse, dense)"},
        {R"({"name": "a", "type": "conv"}, )" + end, R"("a": it needs a number of outputs)"},
        {R"({"name": "a", "type": "conv", "output": 4}, )" + end, R"("a": it has no option "output")"},
        {conv + conv + end, R"(layer 2 "a": an earlier layer has that name)"},
        {conv + R"({"type": "conv", "outputs": 5, "add": "a"}, )" + end, R"("conv2": its shape is [8, 8, 5])"},
        {conv + R"({"type": "pool", "input": "b"}, )" + end, R"(no earlier layer is called "b")"},
        {conv + R"({"type": "pool"}, {"type": "pool"}, )" + end, R"("pool3": it needs a board)"},
        {conv + R"({"type": "slice", "first": 3, "outputs": 2}, )" + end, "do not fit an input of 4"},
        {conv + R"({"type": "pool", "input": "input"}, )" + end, R"("a": no later layer reads it)"},
        {R"({"type": "sparse", "outputs": 4}, {"type": "moves", "outputs": 4}, {"type": "add", "inputs": ["sparse1", "moves2"]}, )" +
             end,
         "must be for each position"},
        {R"({"type": "sparse", "outputs": 4}, {"type": "moves", "outputs": 4}, {"type": "batch_norm"}, {"type": "add", "inputs": ["sparse1", "batch_norm3"]}, )" +
             end,
         "do not apply to a vector for each move"},
        {conv + R"({"type": "value"})", "it needs an input of size 1"},
        {conv + R"({"type": "cell_policy"})", R"(no layer of type "value")"},
        {R"({"type": "sparse", "outputs": 4}, {"type": "dense", "input": "input", "outputs": 4}, {"type": "add", "inputs": ["sparse1", "dense2"]}, )" +
             end,
         "is sparse"},
        {R"({"type": "conv", "outputs": 4096}, {"type": "dense", "outputs": 4096}, {"type": "dense", "outputs": 4096, "input": "conv1"},
                 {"type": "add", "inputs": ["dense2", "dense3"]}, )" +
             end,
         "more than 1500000000 parameters"}};
    for (const auto& [layers, cause] : faults) {
        const NetworkDesign design{graph_of_layers(layers)};
        std::string error = refusal([&] { make_network(chess_encodings(), design, Random(1)); });
        std::ranges::replace(error, '\'', '"');
        EXPECT_THAT(error, testing::HasSubstr(cause));
    }
}

TEST(LayerGraph, ASparseFirstLayerFollowsTheMoves) {
    for (const int views : {1, 2}) {
        const std::string graph =
            fmt::format(R"({{"views": {}, "layers": [{{"type": "sparse", "outputs": 9, "activation": "relu"}},
            {{"type": "dense", "outputs": 1, "buckets": 4}}, {{"type": "value"}}]}})",
                        views);
        const auto network =
            load_network_for_play(chess_encodings(), noisy_model(*make_network(chess_encodings(), {graph}, Random(1))));
        ASSERT_NE(network->incremental_layer(), nullptr);
        NetworkPredictor<Chess> afresh(network);
        NetworkEvaluator<Chess> evaluator(network);
        for_random_positions<Chess>(2, 1, [&](const GameState<Chess>& game) {
            evaluator.reset(game.position());
            for (const auto move : game.legal_moves()) {
                const chess::Position next = game.position().after(move);
                evaluator.push(game.position(), move);
                ASSERT_NEAR(evaluator.evaluate(next), score_per_logit * afresh.logits({&next, 1})[0], 0.51);
                evaluator.pop();
            }
        });
    }
}

TEST(Networks, NoCellOutsideASmallBoardReachesAResult) {
    // Ones stay ones only through a padding of zeros if the cells outside are zero, so each sum counts the neighbours.
    GradGraph graph;
    const std::array everywhere{Plane{~std::uint64_t{0}}};
    const Var ones = graph.constant(std::vector(9, 1.0F), {3, 3, 1, 1});
    const Var once = convolve(plane_input(graph, everywhere, 1, 6, 7), ones);
    ASSERT_EQ(once.shape, (Shape{1, 6, 7, 1}));
    EXPECT_NEAR(graph.item(average_pool(once)), (3 * 6 - 2) * (3 * 7 - 2) / 42.0, 1e-4);
    EXPECT_NEAR(graph.item(gather(convolve(once, ones), std::array{41U})), 4 + 6 + 6 + 9, 1e-3);
    EXPECT_NEAR(graph.item(gather(batch_norm(once, graph.constant(std::array{1.0F}, {1})).moments, std::array{0U})),
                16 * 19 / 42.0, 1e-4);

    const auto network = make_network(GameEncodings::of<Connect4>(), {"resnet", {4}, 1}, Random(1));
    const auto predictor = model_predictors<Connect4>(noisy_model(*network))();
    const GameState<Connect4> game;
    predictor->add(game.position(), game.legal_moves());
    EXPECT_EQ(predictor->run().probabilities(0).size(), 7);
    EXPECT_EQ(network->encoding().places, 42);
}

TEST(Encodings, AMirroredPositionIsEncodedAsItsMirrorImage) {
    const auto game = game_at<Chess>("1r4k1/P7/2n5/8/8/1B6/8/4K2R b - - 3 9");
    const chess::Position image = chess::parse_fen("1k4r1/7P/5n2/8/8/6B1/8/R2K4 b - - 3 9");
    ASSERT_TRUE(has_images(game.position()));
    EXPECT_FALSE(has_images(Chess::start()));
    Chess::MoveList mirrored_moves;
    for (const auto move : game.legal_moves()) {
        for (const auto other : GameState<Chess>(image).legal_moves()) {
            if (other.from() == (move.from() ^ 7) && other.to() == (move.to() ^ 7)) mirrored_moves.push_back(other);
        }
    }
    for (const char* name :
         {"piece-squares", "board-state", "board-state-white", "piece-planes", "planes", "planes-white"}) {
        const Encoding encoding = Encoding::of<Chess>(name);
        std::array<InputBatch, 2> batches;
        encoding.add<Chess>(game.position(), game.legal_moves(), batches[0], /*symmetry=*/1);
        encoding.add<Chess>(image, mirrored_moves, batches[1]);
        const auto contents = [&](const InputBatch& batch) {
            std::vector<float> dense(encoding.dense_size());
            encoding.scatter(batch, dense);
            return std::tuple(dense, batch.from, batch.to, batch.kinds);
        };
        EXPECT_TRUE(contents(batches[0]) == contents(batches[1])) << name;
    }
}

TEST(Nnue, EveryFormsIntegersFollowItsFloatsInBothEvaluators) {
    for (const NnueDesign& design : nnue_designs()) {
        const Model model = noisy_model(Nnue(chess_encodings().pieces, design, Random(1)));
        const auto floats = model_predictors<Chess>(model)();
        NnueEvaluator<Chess> evaluator(model);
        BoardEvaluator outside(model, 1024);
        chess::Position previous;
        for_random_positions<Chess>(3, 1, [&](const GameState<Chess>& game) {
            const chess::Position& position = game.position();
            const auto add = [&](Placed piece) { outside.add(piece); };
            if (game.plies() % max_ply == 0) {
                evaluator.reset(position);
                outside.clear();
                Chess::for_each_piece(position, add);
            } else {
                evaluator.push(previous, game.moves().back());
                outside.push();
                Chess::for_each_change(
                    previous, game.moves().back(), [&](Placed piece) { outside.remove(piece); }, add);
            }
            previous = position;
            const int score = evaluator.evaluate(position);
            ASSERT_NEAR(score, design.score_scale() * floats->logits({&position, 1})[0], 25) << design.hidden;
            ASSERT_EQ(outside.score(position.side_to_move()), score) << design.hidden;
        });
    }
}

TEST(Nnue, AWiderInitModelGivesTheSameValues) {
    for (const NnueDesign& design : nnue_designs()) {
        const Model narrow = noisy_model(Nnue(chess_encodings().pieces, design, Random(1)));
        const Model wide = make_learner({{"hidden", std::to_string(design.hidden + 13)}}, &narrow)->model();
        EXPECT_EQ(NnueDesign::of(wide).hidden, design.hidden + 13);
        expect_same_logits(narrow, wide, 1e-4F);
    }
}

TEST(Nnue, APlainNetworkWhoseSumsCouldOverflowIsRefused) {
    NnueWeights weights(chess_encodings().pieces, NnueDesign{.hidden = 1, .linear_path = false});
    std::fill_n(weights.hidden_weight.begin(), 31, 4.1F);
    EXPECT_NO_THROW(BoardEvaluator{weights.model()});
    weights.hidden_weight[31] = 4.1F;
    EXPECT_REFUSED(BoardEvaluator(weights.model()), "too large");
}

}  // namespace chessrl::test
