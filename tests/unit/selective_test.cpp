#include <cmath>

#include "support.hpp"

namespace chessrl::test {

/// Gives each position a value by its hash, and counts its calls.
template <Game G>
struct HashPredictor final : Predictor<G> {
    static float logit_of(const typename G::Position& position) { return 4 * Random(G::hash(position)).uniform() - 2; }

    std::span<const float> logits(std::span<const typename G::Position> positions) override {
        ++calls;
        values.clear();
        for (const auto& position : positions) values.push_back(logit_of(position));
        return values;
    }

    void add(const typename G::Position& /*position*/, std::span<const typename G::Move> /*moves*/) override {
        ADD_FAILURE();
    }
    const Predictions& run() override { fail("only logits are asked for"); }

    int calls = 0;
    std::vector<float> values;
};

/// The search as its description states it, for games that do not end within it.
template <Game G>
static std::optional<double> plain_value(const GameState<G>& game, std::span<const int> widths) {
    const auto own = [](const GameState<G>& at) { return std::tanh(HashPredictor<G>::logit_of(at.position()) / 2.0); };
    if (game.outcome().over()) return std::nullopt;
    if (widths.empty()) return own(game);
    std::vector<GameState<G>> children;
    for (const auto move : game.legal_moves()) {
        children.emplace_back(game).play(move);
        if (children.back().outcome().over()) return std::nullopt;
    }
    std::ranges::sort(children, {}, own);
    double best = -1;
    for (const auto& child : std::span(children).first(std::min<std::size_t>(widths[0], children.size()))) {
        const auto value = plain_value(child, widths.subspan(1));
        if (!value) return std::nullopt;
        best = std::max(best, -*value);
    }
    return best;
}

template <Game G>
static void expect_plain_values() {
    const std::vector widths{3, 1, 2};
    float root_value = 0;
    Selective<G> search(std::make_shared<HashPredictor<G>>(), {widths, 3},
                        [&](const auto& node) { root_value = node.value; });
    int compared = 0;
    for_random_positions<G>(2, 5, [&](const GameState<G>& game) {
        const auto expected = plain_value(game, widths);
        if (!expected) return;
        search.choose({game});
        EXPECT_NEAR(root_value, *expected, 1e-5) << G::format_position(game.position());
        ++compared;
    });
    EXPECT_GT(compared, 40);
}

TEST(Selective, BacksUpTheBestFewByMinimax) {
    expect_plain_values<Chess>();
    expect_plain_values<Draughts>();
}

TEST(Selective, ScoresEachNodesChildrenInOneBatch) {
    const auto network = std::make_shared<HashPredictor<Chess>>();
    int backups = 0;
    Selective<Chess>(network, {{5, 4, 3, 2}, 4}, [&](const auto& /*node*/) { ++backups; }).choose({GameState<Chess>()});
    EXPECT_EQ(network->calls, 1 + 5 + 5 * 4 + 5 * 4 * 3);
    EXPECT_EQ(backups, network->calls);
    EXPECT_REFUSED(Selective<Chess>(network, {{5, 4}, 4}), "top_n lists 2 numbers, but depth is 4");
    EXPECT_REFUSED(Selective<Chess>(network, {{0}, 4}), "top_n must be");
}

/// The quiescence as its description states it, with no pruning, and with the network's sums made anew each time.
template <Game G>
static int plain_quiescence(NnueEvaluator<G>& evaluator, const typename G::Position& position, int plies) {
    const bool may_stand = plies == 0 || !G::must_respond(position);
    evaluator.reset(position);
    int best = may_stand ? evaluator.evaluate(position) : -max_evaluation;
    typename G::MoveList moves;
    if (plies > 0) may_stand ? G::noisy_moves(position, moves) : G::legal_moves(position, moves);
    for (const auto move : moves) {
        if (!may_stand || G::see_ge(position, move, 0))
            best = std::max(best, -plain_quiescence<G>(evaluator, G::play(position, move), plies - 1));
    }
    return best;
}

template <Game G>
static void expect_bounds_to_change_nothing() {
    constexpr int plies = 2;
    const Model model = Nnue(PieceSquares::of<G>(), 8, Random(4)).model();
    NnueEvaluator<G> evaluator(model);
    std::vector<float> logits;
    const ChildScorer<G> exact = [&](const Children<G>& children) {
        logits.clear();
        for (const auto& position : children.positions)
            logits.push_back(static_cast<float>(plain_quiescence<G>(evaluator, position, plies)) * 0.005F);
        return std::span<const float>(logits);
    };
    const SelectiveOptions options{.top_n = {2}, .depth = 2, .quiescence = plies};
    Selective<G> plain(options, exact);
    Selective<G> pruned(options, nnue_scorer<G>(model, plies));
    int compared = 0;
    for_random_positions<G>(2, 6, [&](const GameState<G>& game) {
        if (game.outcome().over() || game.plies() % 7 != 0 || game.plies() > 70) return;
        const auto expected = plain.choose({game});
        const auto found = pruned.choose({game});
        EXPECT_EQ(found.score, expected.score) << G::format_position(game.position());
        EXPECT_TRUE(std::ranges::equal(found.line, expected.line));
        EXPECT_TRUE(pruned.considered() == plain.considered());
        ++compared;
    });
    EXPECT_GT(compared, 6);
}

TEST(Selective, QuiescenceFindsWhatASearchWithoutBoundsFinds) {
    expect_bounds_to_change_nothing<Chess>();
    expect_bounds_to_change_nothing<Draughts>();
}

TEST(Selective, WithQuiescenceANetworkLeavesADefendedPawnAlone) {
    const Model model = default_model();
    EXPECT_EQ(SelectiveOptions::of(model).quiescence, SelectiveOptions::usual_quiescence);
    const auto game = game_at<Chess>("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1");
    const auto choice = [&](Agent<Chess>&& agent) {
        return chess::to_san(game.position(), agent.choose({game}).best());
    };
    const SelectiveOptions options{.depth = 1, .quiescence = 2};
    EXPECT_NE(choice(Selective<Chess>(options, nnue_scorer<Chess>(model, 2))), "Qxd5");

    struct Material final : Predictor<Chess> {
        void add(const Position& position, std::span<const chess::Move> /*moves*/) override {
            added.add({}, static_cast<float>(Chess::material(position)) / 2000);
        }
        const Predictions& run() override { return answers = std::exchange(added, {}); }
        Predictions added;
        Predictions answers;
    };
    EXPECT_EQ(choice(Selective<Chess>(std::make_shared<Material>(), {.depth = 1})), "Qxd5");
    EXPECT_NE(choice(Selective<Chess>(std::make_shared<Material>(), options)), "Qxd5");
}

TEST(Selective, AReportedMateIsAMate) {
    // With one move expanded, a defence would often be missed.
    Selective<Chess> search(nullptr, {{1}, 4, 1});
    int mates = 0;
    for_random_positions<Chess>(12, 3, [&](const GameState<Chess>& game) {
        if (game.outcome().over()) return;
        const int score = search.choose({game}).score;
        if (!is_decisive(score)) return;
        auto moves = game.legal_moves();
        const int exact = MinimaxAgent<Chess>(win_score - std::abs(score)).keep_best(game, moves);
        EXPECT_TRUE(is_decisive(exact) && (exact > 0) == (score > 0)) << Chess::format_position(game.position());
        ++mates;
    });
    EXPECT_GT(mates, 10);
    const auto game = game_at<Chess>("6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1");
    EXPECT_EQ(search.choose({game}).score, win_score - 1);
}

TEST(Selective, TheSideBehindTakesAThreefoldRepetition) {
    const auto game = game_at<Chess>("1n4k1/8/8/8/8/8/8/QR4KN w - - 0 1", "Nf2 Nc6 Nh1 Nb8 Nf2 Nc6 Nh1");
    const Decision<Chess> decision = Selective<Chess>(nullptr, {{1}, 2, 1}).choose({game});
    EXPECT_EQ(chess::to_san(game.position(), decision.best()), "Nb8");
    EXPECT_EQ(decision.score, 0);
}

TEST(Selective, DeepensUnderANodeLimit) {
    Selective<Chess> search(nullptr, {.heuristic_weight = 1});
    const GameState<Chess> game;
    std::vector<int> depths;
    const auto decision =
        search.choose({game, {.nodes = 2000}, {}, [&](const auto& so_far) { depths.push_back(so_far.depth); }});
    EXPECT_THAT(depths, testing::ElementsAre(1, 2, 3));
    EXPECT_EQ(decision.line.size(), 3);
    EXPECT_LT(decision.nodes, 2000 + 50);
    EXPECT_EQ(search.choose({game, {.nodes = 1}}).depth, 1);
}

TEST(Blend, APartWithNoWeightIsNeverCalled) {
    for (const float weight : {0.0F, 0.25F, 1.0F}) {
        const auto network = std::make_shared<HashPredictor<Chess>>();
        int heuristic_calls = 0;
        Blend<Chess> blend(predictor_scorer<Chess>(network, 0), weight,
                           [&](const auto& /*position*/) { return ++heuristic_calls, 0.5F; });
        const chess::Position parent;
        const chess::Move move = Chess::parse_move(parent, "e4");
        const chess::Position position = Chess::play(parent, move);
        const double own = std::tanh(HashPredictor<Chess>::logit_of(position) / 2.0);
        EXPECT_NEAR(blend.values({parent, {&move, 1}, {&position, 1}})[0], (1 - weight) * own + weight * 0.5, 1e-6);
        EXPECT_EQ(heuristic_calls, weight > 0);
        EXPECT_EQ(network->calls, weight < 1);
        EXPECT_NEAR(blend.take_divergence().sum.value(), weight == 0.25F ? std::abs(own - 0.5) / 2 : 0, 1e-6);
    }
}

TEST(Heuristic, FollowsItsFormula) {
    EXPECT_EQ(heuristic_value<Chess>(Chess::start()), 0);
    EXPECT_EQ(heuristic_value<Draughts>(Draughts::start()), 0);
    // The knight attacks four squares of weight 4 and four of weight 2, and the kings' squares cancel.
    const auto knight = positional_terms(chess::parse_fen("7k/8/8/8/3N4/8/8/K7 w - - 0 1"));
    EXPECT_EQ(knight.space, 4 * 4 + 4 * 2);
    EXPECT_EQ(knight.phase, 1);
    EXPECT_EQ(knight.mobility, 8);
    EXPECT_NEAR(heuristic_value(300, {48, 12, -10}), std::tanh((3 + 0.1 * 3 - 0.5) / 8), 1e-6);
}

TEST(Heuristic, CountsMaterialAfterTheCaptures) {
    const auto material = [](const char* fen) { return quiescent_material<Chess>(chess::parse_fen(fen)); };
    EXPECT_EQ(material("4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1"), 100);
    EXPECT_EQ(material("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1"), 700);
    // Capturing is compulsory, and loses the man.
    EXPECT_EQ(quiescent_material<Draughts>(Draughts::parse_position("W:Wc3,a1:Bd4,f6,g7")), -100);
}

}  // namespace chessrl::test
