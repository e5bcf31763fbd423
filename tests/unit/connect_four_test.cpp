#include <chessrl/games/conformance.hpp>

#include <set>

#include "support.hpp"

namespace chessrl::test {

TEST(ConnectFourRules, PositionsAfterEachPlyAreAsPublished) {
    // The numbers of distinct positions, sequence A212693 of the OEIS.
    std::vector<Connect4::Position> level(1);
    for (const std::size_t expected : {7, 49, 238, 1120, 4263, 16422, 54859, 184275}) {
        std::set<std::uint64_t> seen;
        std::vector<Connect4::Position> next;
        for (const auto& position : level) {
            for (const auto move : GameState<Connect4>(position).legal_moves()) {
                if (seen.insert(position.after(move).key()).second) next.push_back(position.after(move));
            }
        }
        ASSERT_EQ(next.size(), expected);
        level = std::move(next);
    }
}

TEST(ConnectFourRules, ANoisyMoveIsOneThatWins) {
    for_random_positions<Connect4>(200, 1, [](const GameState<Connect4>& game) {
        for (const auto move : game.legal_moves())
            ASSERT_EQ(Connect4::is_noisy(game.position(), move), game.position().after(move).lost());
    });
}

TEST(ConnectFourRules, ExactSearchAgreesWithASolversEndings) {
    REQUIRE_DATA(path, "connect-four/Test_L3_R1");
    int checked = 0;
    for (const std::string& line : lines_of(path)) {
        const auto words = split_words(line);
        if (words[0].size() < 33) continue;
        const GameState<Connect4> game(Connect4::parse_position(line));
        auto moves = game.legal_moves();
        const int value = MinimaxAgent<Connect4>(10).keep_best(game, moves);
        ASSERT_EQ(value <=> 0, *parse_integer(words[1]) <=> 0) << line;
        ++checked;
    }
    EXPECT_GT(checked, 100);
}

TEST(ConnectFourNotation, PositionsAreRowsOrColumnsPlayed) {
    for (const char* text : {"445", "4 4 5", "445 -2", "7/7/7/7/3o3/3xx2", "7/7/7/7/3O3/3XX2 O"})
        EXPECT_EQ(Connect4::format_position(Connect4::parse_position(text)), "7/7/7/7/3o3/3xx2 o") << text;
    EXPECT_THAT(Connect4::diagram(Connect4::parse_position("1"), black),
                testing::EndsWith("1  x . . . . . .\n   1 2 3 4 5 6 7\n"));
    EXPECT_EQ(game_at<Connect4>("121212", "1").outcome().reason, "four_in_a_row");
    EXPECT_REFUSED(Connect4::parse_position("12121212"), "the game is over");
    EXPECT_REFUSED(Connect4::parse_position("4444444"), "the column is full");
    EXPECT_REFUSED(Connect4::parse_position("48"), "from 1 to 7");
    EXPECT_REFUSED(Connect4::parse_position("7/7/7/7/3x3/7"), "under it");
    EXPECT_REFUSED(Connect4::parse_position("7/7/7/7/7/3x3 x"), "the side to move is o");
    EXPECT_REFUSED(Connect4::parse_position("W:Wa1:Bh8"), "--game draughts");
}

namespace {

struct WithCellsOutside : Connect4 {
    static constexpr int cell(int square) { return square; }
};

struct WithWrongChanges : Connect4 {
    static void for_each_change(const Position&, Move move, auto&&, auto&& added) {
        added(Placed{white, 0, move.square});
    }
    static std::string record_move(const Position& position, Move move) { return format_move(position, move) + " !"; }
    static std::string format_position(const Position&) { return "7/7/7/7/7/7"; }
};

}  // namespace

TEST(ConformanceSuite, NamesWhatIsWrongWithAGame) {
    using testing::StartsWith;
    EXPECT_THAT(conformance_faults<WithCellsOutside>(), testing::ElementsAre(testing::HasSubstr("square 7 on cell 7")));
    EXPECT_THAT(conformance_faults<WithWrongChanges>(),
                testing::ElementsAre(StartsWith("changes: "), StartsWith("notation: "), StartsWith("records: ")));
}

}  // namespace chessrl::test
