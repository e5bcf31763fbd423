#include "circuit_support.hpp"

namespace chessrl::test {

/// Dense ReLU(W x + b) in doubles, with every zero written out.
static double run_dense(const std::vector<SparseLayer>& layers, std::vector<double> x) {
    for (const SparseLayer& layer : layers) {
        std::vector<double> y(layer.biases.begin(), layer.biases.end());
        for (std::size_t row = 0; row < y.size(); ++row) {
            std::vector<double> weights(x.size());
            for (std::size_t i = layer.offsets[row]; i < layer.offsets[row + 1]; ++i)
                weights.at(layer.columns[i]) = layer.weights[i];
            for (std::size_t column = 0; column < x.size(); ++column) y[row] += weights[column] * x[column];
            if (&layer != &layers.back()) y[row] = std::max(y[row], 0.0);
        }
        x = y;
    }
    return x.at(0);
}

TEST(Circuit, RandomGatesMeanWhatTheySay) {
    constexpr int inputs = 6;
    using Table = std::array<double, 1 << inputs>;
    struct Wire {
        Signal signal;
        Table values;
    };
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Circuit circuit(inputs);
        std::vector<Wire> bits{{0, {}}};
        for (int i = 0; i < inputs; ++i) {
            bits.push_back({circuit.input(i), {}});
            for (int row = 0; row < 1 << inputs; ++row) bits.back().values[row] = (row >> i) & 1;
        }
        Wire total = bits[0];
        for (int gate = 0; gate < 30; ++gate) {
            const Wire a = random.pick(bits);
            const Wire b = random.pick(bits);
            const Wire c = random.pick(bits);
            const auto make = [&](const Signal& signal, auto formula) {
                Wire wire{signal, {}};
                for (int row = 0; row < 1 << inputs; ++row)
                    wire.values[row] = formula(a.values[row], b.values[row], c.values[row]);
                return wire;
            };
            const Signal sum = 3 * a.signal - 2 * b.signal + c.signal;
            const std::array made{
                make(all_of({a.signal, !b.signal, c.signal}),
                     [](double x, double y, double z) { return x * (1 - y) * z; }),
                make(any_of({a.signal, b.signal}), [](double x, double y, double) { return std::max(x, y); }),
                make(saturate(sum),
                     [](double x, double y, double z) { return std::clamp(3 * x - 2 * y + z, 0.0, 1.0); }),
                make(saturate(a.signal + 2 * c.signal, 2),
                     [](double x, double, double z) { return std::min(x + 2 * z, 2.0); }),
                make(signed_channels(sum), [](double x, double y, double z) { return 3 * x - 2 * y + z; }),
                make(max_of({2 * a.signal, 3 * b.signal, c.signal}),
                     [](double x, double y, double z) { return std::max({2 * x, 3 * y, z}); }),
                make(when(a.signal, 2 * b.signal + c.signal, 3),
                     [](double x, double y, double z) { return x * (2 * y + z); })};
            const std::size_t kind = random.below(made.size());
            if (kind < 3) bits.push_back(made[kind]);
            const double weight = static_cast<double>(random.below(9)) - 4;
            total.signal += weight * made[kind].signal;
            for (int row = 0; row < 1 << inputs; ++row) total.values[row] += weight * made[kind].values[row];
        }
        const auto layers = circuit.compile({{total.signal}});
        for (int row = 0; row < 1 << inputs; ++row) {
            std::vector<double> x(inputs);
            for (int i = 0; i < inputs; ++i) x[i] = (row >> i) & 1;
            ASSERT_EQ(run_dense(layers, x), total.values[row]) << "trial " << trial;
        }
    }
}

TEST(Circuit, ConstantsFoldAndDeadNeuronsGo) {
    Circuit circuit(3);
    const Signal both = circuit.name("both", all_of({circuit.input(0), circuit.input(1), 1}));
    any_of({circuit.input(1), circuit.input(2)});
    EXPECT_TRUE(all_of({both, 0}).is(0));
    EXPECT_TRUE(any_of({both, !both}).is(1));
    EXPECT_TRUE((all_of({circuit.input(1), circuit.input(0)}) - circuit.named("both")).is(0));
    const auto layers = circuit.compile({{both}});
    EXPECT_EQ(layers.front().biases.size(), 1);
    EXPECT_REFUSED(circuit.named("none"), "no signal");
}

TEST(Programmed, SparseAndDenseExecutionAgree) {
    const Model model = ProgrammedLearner<Draughts>({"v2"}).model();
    const SparseNetwork network(PieceSquares::of<Draughts>(), model);
    const auto predictor = model_predictors<Draughts>(model)();
    for_random_positions<Draughts>(3, 1, [&](const GameState<Draughts>& game) {
        std::vector<double> x(128);
        Draughts::for_each_piece(
            game.position(), [&](Placed piece) { x[PieceSquares::feature<Draughts>(game.side_to_move(), piece)] = 1; });
        ASSERT_EQ(predictor->logits({&game.position(), 1})[0], run_dense(network.layers(), x));
    });
}

TEST(Programmed, TheAblationZeroesOnlyTheRouteReadOut) {
    const auto layers_of = [](const char* name) {
        return SparseNetwork(PieceSquares::of<Draughts>(), ProgrammedLearner<Draughts>({name}).model()).layers();
    };
    const auto full = layers_of("v2");
    const auto ablated = layers_of("v2-ablated");
    ASSERT_EQ(full.size(), ablated.size());
    for (std::size_t i = 0; i < full.size(); ++i) {
        EXPECT_TRUE(full[i].columns == ablated[i].columns && full[i].biases == ablated[i].biases);
        EXPECT_EQ(full[i].weights == ablated[i].weights, i + 1 < full.size());
    }
    EXPECT_EQ(std::ranges::count(ablated.back().weights, 0), 2);
}

/// Draughts that counts what is asked of its rules.
struct Watched : Draughts {
    static inline int generated = 0;
    static inline int played = 0;
    static inline int other_questions = 0;

    static void legal_moves(const Position& position, MoveList& moves) {
        ++generated;
        Draughts::legal_moves(position, moves);
    }
    static Position play(const Position& position, Move move) {
        ++played;
        return Draughts::play(position, move);
    }
    static std::size_t count_moves(const Position&) { return ++other_questions; }
    static void noisy_moves(const Position&, MoveList&) { ++other_questions; }
    static bool must_respond(const Position&) { return ++other_questions > 0; }
    static int material(const Position&) { return ++other_questions; }
};

TEST(Afterstates, AreScoredInOneBatchWithNoReply) {
    struct CountingPredictor final : Predictor<Watched> {
        std::span<const float> logits(std::span<const draughts::Position> positions) override {
            batches->push_back(positions.size());
            return std::span(values).first(positions.size());
        }
        void add(const draughts::Position& /*position*/, std::span<const draughts::Move> /*moves*/) override {
            ADD_FAILURE();
        }
        const Predictions& run() override { fail("only logits are asked for"); }

        std::vector<std::size_t>* batches = nullptr;
        std::array<float, 7> values{3, -1, 2, -1, 0, 0, 0};
    };
    std::vector<std::size_t> batches;
    auto predictor = std::make_unique<CountingPredictor>();
    predictor->batches = &batches;
    AfterstateAgent<Watched> agent(std::move(predictor));
    const GameState<Watched> game;
    agent.choose({game});
    EXPECT_THAT(batches, testing::ElementsAre(7));
    afterstate_agents<Watched>(ProgrammedLearner<Draughts>({"v2"}).model())({})->choose({game});
    EXPECT_THAT((std::array{Watched::generated, Watched::played, Watched::other_questions}),
                testing::ElementsAre(2, 14, 0));

    const auto moves = game.legal_moves();
    std::array<int, 7> chosen{};
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        agent.new_game(seed);
        ++chosen[std::ranges::find(moves, agent.choose({game}).best()) - moves.begin()];
    }
    EXPECT_THAT(chosen, testing::ElementsAre(0, testing::Gt(70), 0, testing::Gt(70), 0, 0, 0));
}

TEST(Programmed, TdStartsFromTheSameOutputsAndMovesThem) {
    const Model init = ProgrammedLearner<Draughts>({"v1"}).model();
    const auto learner = make_learner({{"games_per_step", "8"}, {"batch", "64"}}, &init);
    const auto logit = [](const Model& model) {
        const auto position = draughts::parse_fen("B:Wa3,c3,Ke1,h2:Bb4,d6,f8");
        return model_predictors<Draughts>(model)()->logits({&position, 1})[0];
    };
    EXPECT_EQ(logit(learner->model()), logit(init));
    Executor one_thread;
    StepContext context(one_thread);
    for (int step = 0; step < 3; ++step) learner->advance(context);
    EXPECT_NE(logit(learner->model()), logit(init));
    EXPECT_EQ(learner->model().parameter_count(), init.parameter_count());
}

}  // namespace chessrl::test
