#include <chessrl/search/detail/node.hpp>
#include <chessrl/search/detail/repetitions.hpp>

#include "support.hpp"

namespace chessrl::test {

static std::pair<std::string, int> search(const GameState<Chess>& game, const Limits& limits) {
    const auto decision = material_searchers<Chess>()({})->choose({game, limits});
    return {chess::to_uci(game.position(), decision.best()), decision.score};
}

TEST(Search, MatesHaveExactDistances) {
    EXPECT_THAT(search(game_at<Chess>("6k1/5ppp/8/8/8/8/8/3R2K1 w - -"), {.depth = 1}),
                testing::Pair("d1d8", win_score - 1));
    const char* morphy = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
    EXPECT_THAT(search(game_at<Chess>(morphy), {.depth = 14}), testing::Pair("a1a6", win_score - 3));
    EXPECT_EQ(search(game_at<Chess>(morphy, "Ra6"), {.depth = 6}).second, -win_score + 2);
    EXPECT_EQ(moves_to_mate(win_score - 3), 2);
    EXPECT_EQ(moves_to_mate(-win_score + 2), -1);
}

TEST(Search, AMateThatWasFoundIsKeptByFarSmallerSearches) {
    for (const char* fen : {"8/8/8/8/3k4/8/8/KQ6 w - -", "2k5/8/8/3K4/8/8/8/7R w - -", "8/8/3k4/8/8/8/8/KRR5 w - -"}) {
        const auto agent = material_searchers<Chess>()({.hash_bytes = 1 << 20});
        auto game = game_at<Chess>(fen);
        Decision<Chess> decision = agent->choose({game, {.nodes = 3'000'000}});
        ASSERT_TRUE(is_mate(decision.score)) << fen;
        for (game.play(decision.best()); !game.outcome().over(); game.play(decision.best())) {
            const int before = std::abs(decision.score);
            decision = agent->choose({game, {.nodes = 200}});
            ASSERT_GT(std::abs(decision.score), before) << fen << ", ply " << game.plies();
        }
        EXPECT_EQ(game.outcome().result, Result::white_wins) << fen;
    }
}

TEST(Search, MateBeatsTheFiftyMoveRuleAndNothingElseDoes) {
    EXPECT_THAT(search(game_at<Chess>("6k1/8/6K1/8/8/8/8/1R6 w - - 99 90"), {.depth = 5}),
                testing::Pair("b1b8", win_score - 1));
    EXPECT_EQ(search(game_at<Chess>("6k1/8/8/6K1/8/8/8/1R6 w - - 99 90"), {.depth = 5}).second, 0);
}

TEST(Search, APassIsNoProgressAndRepeatsNothing) {
    const auto game = game_at<Chess>("6k1/8/8/6K1/8/8/8/1R6 w - - 60 90");
    EXPECT_EQ(Chess::reversible_plies(Chess::pass(game.position())), 61);

    // White passes twice while the black king steps aside and back.
    const auto aside = game_at<Chess>("7k/8/8/6K1/8/8/8/1R6 w - - 62 91").position();
    const std::array line{aside, game.position(),    Chess::pass(game.position()),
                          aside, Chess::pass(aside), game.position()};
    detail::Repetitions<Chess> repetitions;
    repetitions.start(game);
    for (int ply = 0; const auto& position : line) repetitions.enter(position, ply++);
    const auto repeats = [&] { return repetitions.is_draw(line[5], 5) ? 1 : 0; };
    EXPECT_EQ(repetitions.after_pass(3, repeats), 0);
    EXPECT_EQ(repeats(), 1);
}

TEST(Search, ScoresThatHaveFadedDifferentlyDoNotShareAnEntry) {
    const auto after = [](int plies) {
        const auto game = game_at<Chess>(fmt::format("6k1/8/8/6K1/8/8/8/1R6 w - - {} 90", plies));
        return std::pair(detail::table_key<Chess>(game.position()), detail::faded<Chess>(1000, game.position()));
    };
    EXPECT_EQ(after(0), after(16));
    for (int plies = 0; plies < 100; ++plies) {
        for (int later = plies; later < 100 && after(later).first == after(plies).first; ++later)
            ASSERT_LT(after(plies).second - after(later).second, 60) << plies << " and " << later;
    }
}

TEST(Search, TheLosingSideFindsDraws) {
    const char* queen_down = "7k/8/8/8/8/q7/8/6NK w - -";
    EXPECT_THAT(search(game_at<Chess>(queen_down, "Nh3 Kh7 Ng1 Kh8 Nh3 Kh7 Ng1"), {.depth = 2}).first,
                testing::Not("h7h8"));
    EXPECT_THAT(search(game_at<Chess>(queen_down, "Nh3 Kh7 Ng1 Kh8 Nh3 Kh7 Ng1 Kh8"), {.depth = 4}),
                testing::Pair("g1h3", 0));
    EXPECT_LT(search(game_at<Chess>(queen_down, "Nh3 Kh7 Ng1 Kh8"), {.depth = 4}).second, -400);  // twice is no draw
    EXPECT_THAT(search(game_at<Chess>("6k1/6p1/8/7Q/8/8/rq3PPP/1n4K1 w - -"), {.depth = 10}),
                testing::Pair("h5e8", 0));  // perpetual check
    EXPECT_THAT(search(game_at<Chess>("8/8/4k3/8/8/8/3q4/4K3 w - -"), {.depth = 3}), testing::Pair("e1d2", 0));
}

TEST(Search, KeepsToTheGivenMoves) {
    const auto game = game_at<Chess>("6k1/5ppp/8/8/8/8/8/3R2K1 w - -");
    const std::array only{chess::parse_move(game.position(), "Kh1")};
    EXPECT_EQ(material_searchers<Chess>()({})->choose({game, {.depth = 4}, only}).best(), only[0]);
}

TEST(Search, ANewGameForgetsTheLast) {
    const auto agent = model_searchers<Chess>(default_model())({});
    const GameState<Chess> game;
    const std::uint64_t first = agent->choose({game, {.depth = 8}}).nodes;
    EXPECT_NE(agent->choose({game, {.depth = 8}}).nodes, first);
    agent->new_game(0);
    EXPECT_EQ(agent->choose({game, {.depth = 8}}).nodes, first);
}

TEST(Search, TheIncrementIsNotSpentBeforeItArrives) {
    SearchBudget budget({.clock = GameClock{.remaining = 5, .increment = 60'000}});
    EXPECT_TRUE(budget.exhausted(1000));
    SearchSignals signals;
    signals.pondering = true;
    SearchBudget pondering({.clock = GameClock{.remaining = 5}, .signals = &signals});
    EXPECT_FALSE(pondering.exhausted(1000));
}

TEST(Search, ADoubtfulMoveGetsMoreTime) {
    const Confidence sure{.steady_iterations = 8, .node_share = 0.9};
    EXPECT_LT(sure.time_factor(), 1);
    EXPECT_GT(Confidence({.steady_iterations = 0, .node_share = 0.9}).time_factor(), sure.time_factor());
    EXPECT_GT(Confidence({.steady_iterations = 8, .node_share = 0.3}).time_factor(), sure.time_factor());
    EXPECT_GT(Confidence({.steady_iterations = 8, .node_share = 0.9, .score_drop = 30}).time_factor(),
              sure.time_factor());
}

TEST(Search, SeveralLinesAreTheBestMovesInOrder) {
    const auto game = game_at<Chess>("7k/8/8/1n5r/q7/1P4N1/2N5/2K2B2 w - -");
    const auto decision = material_searchers<Chess>()({})->choose({.game = game, .limits = {.depth = 2}, .lines = 3});
    ASSERT_EQ(decision.others.size(), 2);
    EXPECT_EQ(chess::to_uci(game.position(), decision.best()), "b3a4");
    EXPECT_GE(decision.score, decision.others[0].score);
    EXPECT_GE(decision.others[0].score, decision.others[1].score);
    for (const auto& other : decision.others) {
        const std::array only{other.best()};
        EXPECT_EQ(material_searchers<Chess>()({})->choose({game, {.depth = 2}, only}).score, other.score);
    }
}

TEST(Search, TheBundledModelsHaveAboutItsUnits) {
    const auto measured = []<class G>(G) {
        NnueEvaluator<G> evaluator(default_model(G::name));
        return measure_units<G>(evaluator).to_search(1000);
    };
    EXPECT_NEAR(measured(Chess()), 1000, 250);
    EXPECT_EQ(measured(Draughts()), 1000);
}

/// Counts the mover's pieces in the middle column, in any units.
struct MiddleColumn : MaterialEvaluator<Connect4> {
    int unit;

    [[nodiscard]] int evaluate(const Connect4::Position& position) const {
        int lead = 0;
        Connect4::for_each_piece(position, [&](Placed piece) {
            if (Connect4::cell(piece.square) % 8 == 3) lead += piece.color == Connect4::side_to_move(position) ? 1 : -1;
        });
        return unit * lead;
    }
};

TEST(Search, AnEvaluatorOfYourOwnIsSearchedAlikeInAnyUnitsAndGetsThemBack) {
    int largest = 0;
    for (const int depth : {3, 5, 7}) {
        const auto search_in = [&](int unit) {
            return AlphaBeta<Connect4, MiddleColumn>(MiddleColumn{{}, unit})
                .choose({GameState<Connect4>(), {.depth = depth}});
        };
        const Decision<Connect4> small = search_in(16);
        const Decision<Connect4> large = search_in(1024);
        EXPECT_EQ(small.nodes, large.nodes);
        EXPECT_EQ(small.best(), large.best());
        EXPECT_NEAR(large.score, 64 * small.score, 64);
        largest = std::max(largest, large.score);
    }
    EXPECT_GT(largest, 100);
}

TEST(Yardsticks, GreedyMatesBeforeItTakes) {
    const auto best = [](const char* fen) {
        const auto game = game_at<Chess>(fen);
        return chess::to_uci(game.position(), GreedyAgent<Chess>().choose({game}).best());
    };
    EXPECT_EQ(best("6k1/5ppp/8/8/8/7q/6P1/3R2K1 w - -"), "d1d8");
    EXPECT_EQ(best("6k1/5pp1/8/3r4/8/7q/6P1/3R2K1 w - -"), "g2h3");
}

/// Nothing can be won in these positions, and they have no key for some of the correction history's tables.
TEST(Search, TheCorrectionHistoryDoesNotDriftInALevelPosition) {
    const auto expect_level = []<class G>(const GameState<G>& game, int depth) {
        const auto check = [](const Decision<G>& so_far) {
            // The first iterations are too shallow to see every exchange to its end.
            EXPECT_TRUE(so_far.depth < 5 || std::abs(so_far.score) < 20)
                << so_far.score << " at depth " << so_far.depth;
        };
        check(material_searchers<G>()({})->choose({game, {.depth = depth}, {}, check}));
    };
    expect_level(GameState<Draughts>(), 15);
    expect_level(game_at<Chess>("1rq1k3/5b2/8/8/8/8/2B5/3K1QR1 w - - 0 1"), 11);
}

}  // namespace chessrl::test
