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

TEST(MctsTree, ValuesOverruleAPolicyAndFlipWithTheMover) {
    MctsTree tree;
    MctsTree::Path path;
    for (int playout = 0; playout < 300; ++playout) {
        ASSERT_EQ(tree.select(path), MctsTree::Leaf::fresh);
        const float for_root = path.moves.empty() || path.moves[0] == 0 ? 0 : 0.5F;
        tree.expand(path, std::array{0.9F, 0.1F}, path.moves.size() % 2 == 0 ? for_root : -for_root);
        if (playout == 0) {
            EXPECT_EQ(tree.best_line()[0], 0);
        }
    }
    EXPECT_EQ(tree.best_line()[0], 1);
    EXPECT_NEAR(score_to_value(tree.score()), 0.5, 0.01);
}

TEST(Mcts, ProvesAMateInTwoAndCountsIt) {
    const auto game = game_at<Chess>("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    const Decision<Chess> decision = blank_search<Chess>().choose({game, {.nodes = 20000}});
    EXPECT_EQ(best_of(game, decision), "a1a6");
    EXPECT_EQ(moves_to_mate(decision.score), 2);
    EXPECT_LT(decision.nodes, 20000);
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
