#include "support.hpp"

namespace chessrl::test {

/// Walks up and down random lines, scores only some nodes, and compares with an evaluator that starts afresh.
template <Game G>
static void expect_same_as_afresh(const Model& model) {
    NnueEvaluator<G> afresh(model);
    BoardEvaluator evaluator(model);
    Random random(1);
    std::vector line{G::start()};
    G::for_each_piece(line.back(), [&](Placed piece) { evaluator.add(piece); });
    for (int step = 0; step < 20000; ++step) {
        const auto move = G::random_move(line.back(), random);
        if (!move || std::ssize(line) > BoardEvaluator::default_depth || (line.size() > 1 && random.below(5) < 2)) {
            evaluator.pop();
            line.pop_back();
        } else {
            evaluator.push();
            G::for_each_change(
                line.back(), *move, [&](Placed piece) { evaluator.remove(piece); },
                [&](Placed piece) { evaluator.add(piece); });
            line.push_back(G::play(line.back(), *move));
        }
        if (random.below(3) != 0) continue;
        afresh.reset(line.back());
        ASSERT_EQ(evaluator.score(G::side_to_move(line.back())), afresh.evaluate(line.back()));
    }
}

TEST(BoardEvaluator, ItAgreesWithTheLibrarysOwnBoards) {
    expect_same_as_afresh<Chess>(default_model());
    expect_same_as_afresh<Draughts>(TdLearner<Draughts>({.hidden = 20}).model());
}

TEST(BoardEvaluator, MistakesAreRefusedAndChangeNothing) {
    BoardEvaluator evaluator(default_model(), 1);
    evaluator.add({white, chess::queen, 3});
    const int score = evaluator.score(white);
    BoardEvaluator copy = evaluator;
    EXPECT_REFUSED(evaluator.add({white, 6, 0}), "kind 6");
    EXPECT_REFUSED(evaluator.move({white, chess::queen, 3}, 64), "square 64");
    EXPECT_REFUSED(evaluator.push_move({white, chess::queen, 3}, -1), "square -1");
    EXPECT_REFUSED(evaluator.pop(), "nothing to pop");
    evaluator.push();
    EXPECT_REFUSED(evaluator.push(), "full");
    EXPECT_EQ(evaluator.score(white), score);
    for (int extra = 0; extra < 1000; ++extra) evaluator.add({white, chess::queen, 4});
    EXPECT_REFUSED(evaluator.score(white), "too many pieces");
    evaluator.clear();
    evaluator.add({white, chess::queen, 27});
    copy.push_move({white, chess::queen, 3}, 27);
    EXPECT_EQ(copy.score(black), evaluator.score(black));
    EXPECT_REFUSED(BoardEvaluator(A2cLearner<Chess>().model()), "not nnue");
}

}  // namespace chessrl::test
