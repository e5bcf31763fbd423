#include <numeric>
#include <set>

#include "support.hpp"

namespace chessrl::test {

/// An even policy, and values of zero.
template <Game G>
static Model blank_model() {
    const auto network = make_network(GameEncodings::of<G>(), {"actor-critic", {1}}, Random(1));
    Parameters zeros = network->parameters();
    zeros.values().zero();
    return network->model(zeros);
}

template <Game G>
static Mcts<G> blank_search() {
    return Mcts<G>(model_predictors<G>(blank_model<G>())());
}

static std::string best_of(const GameState<Chess>& game, const Decision<Chess>& decision) {
    return chess::to_uci(game.position(), decision.best());
}

/// Searches an endless tree with nine moves in each position, whose priors and values follow from a number.
static MctsResult search_numbered_tree(const MctsOptions& options, int simulations, std::uint64_t seed = 1) {
    MctsTree tree(options);
    tree.start(simulations, Random(seed));
    std::vector<int> number_of_edge{5};
    MctsTree::Path path;
    for (int done = 0; done <= simulations; ++done) {
        EXPECT_EQ(tree.select(path), MctsTree::Leaf::fresh);
        const int number = number_of_edge[path.empty() ? 0 : path.back()];
        std::vector<float> priors;
        for (int move = 0; move < 9; ++move) {
            priors.push_back(static_cast<float>(1 + (number * 31 + move * 17) % 23));
            number_of_edge.push_back((number * 9 + move + 1) % 10007);
        }
        tree.expand(path, priors, static_cast<float>(number * 37 % 101 - 50) / 60);
    }
    MctsResult result;
    tree.read_result(result, options.temperature);
    return result;
}

TEST(Mcts, NoCheckIsPassedOverInTheLookForAMate) {
    int discovered = 0;
    for_random_positions<Chess>(60, 1, [&](const GameState<Chess>& game) {
        for (const auto move : game.legal_moves()) {
            const chess::Bitboard checkers = game.position().after(move).checkers();
            if (checkers == 0) continue;
            ASSERT_TRUE(Chess::may_win_at_once(game.position(), move)) << chess::to_fen(game.position());
            discovered += checkers != chess::bit(move.to()) ? 1 : 0;
        }
    });
    EXPECT_GT(discovered, 100);
}

TEST(MctsTree, ValuesOverruleAPolicyAndFlipWithTheMover) {
    MctsTree tree;
    tree.start(300, Random(1));
    MctsTree::Path path;
    for (int playout = 0; playout < 300; ++playout) {
        ASSERT_EQ(tree.select(path), MctsTree::Leaf::fresh);
        const float for_root = path.empty() || path[0] == tree.root_edge(0) ? 0 : 0.5F;
        tree.expand(path, std::array{0.9F, 0.1F}, path.size() % 2 == 0 ? for_root : -for_root);
    }
    MctsResult result;
    tree.read_result(result, 0);
    EXPECT_EQ(result.choice, 1);
    EXPECT_THAT(result.values, testing::ElementsAre(0, 0.5F));
    EXPECT_EQ(result.visits[0] + result.visits[1], 299);
    EXPECT_FLOAT_EQ(result.policy[1], static_cast<float>(result.visits[1]) / 299);
    EXPECT_NEAR(score_to_value(result.score), 0.5, 0.01);
}

// The figures are those of gumbel_muzero_policy in DeepMind's mctx (b53073f), on the same tree and without noise. It
// takes values as they are, so its value_scale is half of ours where they are not rescaled.
TEST(GumbelRule, AgreesWithMctx) {
    const auto expect = [](int simulations, int considered, bool rescales, std::size_t choice,
                           const std::vector<std::uint32_t>& visits, const std::vector<float>& policy) {
        const MctsResult result =
            search_numbered_tree({.rule = "gumbel", .considered = considered, .rescale_values = rescales}, simulations);
        EXPECT_EQ(result.choice, choice);
        EXPECT_EQ(result.visits, visits);
        EXPECT_THAT(result.policy, testing::Pointwise(testing::FloatNear(1e-4F), policy));
    };
    expect(12, 4, true, 4, {1, 0, 0, 1, 5, 0, 0, 5, 0},
           {0.0068, 0.0309, 0.0154, 0.0038, 0.6842, 0.0283, 0.0129, 0.1767, 0.0412});
    expect(50, 8, true, 8, {2, 2, 6, 2, 15, 2, 0, 6, 15},
           {0.0008, 0.0066, 0.0063, 0.0264, 0.2652, 0.0183, 0.0125, 0.1667, 0.4972});
    expect(33, 16, false, 4, {1, 3, 1, 1, 11, 1, 3, 11, 1},
           {0.0364, 0.1214, 0.0479, 0.028, 0.3516, 0.0528, 0.1014, 0.2142, 0.0462});
}

/// By the Gumbel-max trick, and by the temperature, a search of one simulation samples the prior.
TEST(MctsRules, NoiseAndTemperatureDrawMovesByThePolicy) {
    const MctsOptions gumbel{.rule = "gumbel", .noise = 1, .considered = 1};
    const MctsOptions puct{.temperature = 1};
    for (const auto& [options, simulations] : {std::pair{gumbel, 1}, std::pair{puct, 0}}) {
        constexpr int draws = 4000;
        std::vector<float> shares(9);
        for (int seed = 0; seed < draws; ++seed)
            shares[search_numbered_tree(options, simulations, seed).choice] += 1.0F / draws;
        EXPECT_THAT(shares, testing::Pointwise(testing::FloatNear(0.025F), search_numbered_tree({}, 0).priors));
    }
}

/// With no simulation the improved policy is the noisy prior, whose variance is known.
TEST(PuctRule, TheNoiseIsDirichletAndStaysOutOfTheTree) {
    for (const double concentration : {2.7, 18.0}) {
        constexpr int draws = 3000;
        double mean = 0;
        double squares = 0;
        for (int seed = 0; seed < draws; ++seed) {
            const MctsResult result = search_numbered_tree({.noise = 1, .noise_concentration = concentration}, 0, seed);
            mean += result.policy[0] / draws;
            squares += result.policy[0] * result.policy[0] / draws;
            ASSERT_FLOAT_EQ(result.priors[0], search_numbered_tree({}, 0).priors[0]);
        }
        EXPECT_NEAR(mean, 1.0 / 9, 0.01);
        EXPECT_NEAR((squares - mean * mean) * (concentration + 1), 1.0 / 9 * 8 / 9, 0.015);
    }
}

TEST(Mcts, ARuleOfOnesOwnPicksTheMoves) {
    struct LastMove final : SelectionRule {
        void start(const MctsNode& /*root*/, std::uint64_t /*simulations*/, Random& /*random*/) override {}
        std::size_t pick_at_root(const MctsNode& root) override { return pick(root); }
        std::size_t pick(const MctsNode& node) override { return node.edges.size() - 1; }
        std::size_t best(const MctsNode& root) override { return pick(root); }
        void weigh(const MctsNode& /*root*/, std::span<float> weights) override { std::ranges::fill(weights, 1); }
    };
    const MctsResult result =
        search_numbered_tree({.make_rule = [](const MctsOptions&) { return std::make_unique<LastMove>(); }}, 20);
    EXPECT_EQ(result.visits.back(), 20);
}

TEST(Mcts, HeedsItsSeed) {
    for (const char* rule : {"puct", "gumbel"}) {
        Mcts<Chess> search(model_predictors<Chess>(blank_model<Chess>())(), {.rule = rule, .noise = 0.25});
        const GameState<Chess> game;
        const auto move_of = [&](std::uint64_t seed) {
            search.new_game(seed);
            return best_of(game, search.choose({game, {.nodes = 64}}));
        };
        std::set<std::string> moves;
        for (int seed = 0; seed < 12; ++seed) moves.insert(move_of(seed));
        EXPECT_GT(moves.size(), 4);
        EXPECT_EQ(move_of(3), move_of(3));
    }
}

TEST(MctsSelfPlay, BatchesStayFullAndGamesFollowTheRules) {
    const SelfPlayOptions options{
        .search = {.rule = "gumbel", .noise = 1}, .simulations = 4, .opening_plies = 6, .ply_cap = 30};
    std::vector<SearchedGame> games;
    for (std::uint64_t seed = 0; seed < 32; ++seed) games.push_back({seed});
    int finished = 0;
    const auto check = [&](const SearchedGame& searched, const GameState<Chess>& game) {
        ++finished;
        EXPECT_EQ(replay_searched_game<Chess>(searched, options, [](const auto&...) {}).position(), game.position());
        EXPECT_NEAR(std::accumulate(searched.policies.begin(), searched.policies.end(), 0.0), searched.turns.size(),
                    1e-3);
    };
    const SelfPlayTotals totals =
        MctsSelfPlay<Chess>(options).play(*model_predictors<Chess>(blank_model<Chess>())(), games, 32 * 45, check);
    EXPECT_GE(finished, 32);
    EXPECT_EQ(totals.moves, 32 * 45);
    EXPECT_GT(totals.evaluations, 31 * totals.batches);
}

TEST(EvaluationCache, GivesBackOnlyWhatWasStoredForThatKey) {
    EvaluationCache cache(3);
    Random random(1);
    int hits = 0;
    for (int round = 0; round < 2000; ++round) {
        const std::uint64_t key = random.below(12);
        const std::vector<float> priors(1 + 9 * key, static_cast<float>(key));
        if (const auto answer = cache.find(key, priors.size())) {
            ASSERT_TRUE(std::ranges::equal(answer->priors, priors));
            ++hits;
        } else {
            cache.store(key, priors, 0);
        }
    }
    EXPECT_GT(hits, 200);
    cache.store(1, std::array{1.0F}, 0);
    cache.clear();
    EXPECT_FALSE(cache.find(1, 1));
}

TEST(Mcts, ProvesAMateInTwoAndCountsIt) {
    const auto game = game_at<Chess>("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    const Decision<Chess> decision = blank_search<Chess>().choose({game, {.nodes = 20000}});
    EXPECT_EQ(best_of(game, decision), "a1a6");
    EXPECT_EQ(moves_to_mate(decision.score), 2);
    EXPECT_LT(decision.nodes, 20000);
}

TEST(Mcts, APositionBeforeTheRootIsDrawnOnlyWhenItComesAThirdTime) {
    auto game = game_at<Chess>("7k/8/6K1/8/8/8/8/5R2 b - - 0 1");
    play_moves(game, "h8g8 f1f2 g8h8 f2f1");
    EXPECT_EQ(moves_to_mate(blank_search<Chess>().choose({game, {.nodes = 20000}}).score), -2);
    play_moves(game, "h8g8 f1f3 g8h8 f3f1");
    EXPECT_EQ(blank_search<Chess>().choose({game, {.nodes = 2000}}).score, 0);
}

TEST(Mcts, AKeptTreeForgetsDrawsByPositionsThatAreNowBeforeItsRoot) {
    // The kings are shut in, with two squares each, so the tree ends where the first position after the root returns.
    auto game = game_at<Chess>("k1b5/1p1p4/pP1P4/P7/p7/Pp1p4/1P1P4/K1B5 w - - 0 1");
    auto search = blank_search<Chess>();
    const std::size_t plies = search.choose({game, {.nodes = 100}}).line.size();
    EXPECT_EQ(plies, 5);
    game.play("Kb1");
    EXPECT_EQ(search.choose({game, {.nodes = 100}}).line.size(), plies);
}

TEST(Mcts, AvoidsAMateInOneAndKeepsToTheMovesAllowed) {
    const auto game = game_at<Chess>("6k1/5ppp/8/8/8/8/8/3R2K1 b - - 0 1");
    const std::array only{chess::parse_move(game.position(), "Kh8"), chess::parse_move(game.position(), "h6")};
    auto search = blank_search<Chess>();
    EXPECT_EQ(best_of(game, search.choose({game, {.nodes = 20}, only})), "h7h6");
    EXPECT_EQ(moves_to_mate(search.choose({game, {.nodes = 20}, std::span(only).first(1)}).score), -1);
}

TEST(Mcts, KeepsItsTreeOnlyWithinAGame) {
    auto search = blank_search<Draughts>();
    GameState<Draughts> game;
    const Decision<Draughts> first = search.choose({game, {.nodes = 2000}});
    game.play(first.line[0]);
    game.play(first.line[1]);
    EXPECT_EQ(search.choose({game, {.nodes = 100}}).nodes, 100);
    EXPECT_GT(search.visits(), 120);
    game.take_back(1);
    search.choose({game, {.nodes = 100}});
    EXPECT_EQ(search.visits(), 100);
    search.new_game(1);
    search.choose({game, {.nodes = 100}});
    EXPECT_EQ(search.visits(), 100);
}

template <Game G>
static void expect_legal_lines() {
    auto search = blank_search<G>();
    Random random(1);
    for_random_positions<G>(4, 1, [&](const GameState<G>& game) {
        if (game.legal_moves().empty()) return;
        const std::uint64_t nodes = 1 + random.below(1 << random.below(9));
        const Decision<G> decision = search.choose({game, {.nodes = nodes}});
        ASSERT_LE(decision.nodes, nodes);
        ASSERT_FALSE(decision.line.empty());
        for (GameState<G> line = game; const auto move : decision.line) {
            ASSERT_EQ(std::ranges::count(line.legal_moves(), move), 1);
            line.play(move);
        }
    });
}

TEST(Mcts, GivesALegalLineUnderAnyNodeLimit) {
    expect_legal_lines<Chess>();
    expect_legal_lines<Draughts>();
}

}  // namespace chessrl::test
