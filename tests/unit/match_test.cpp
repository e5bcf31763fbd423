#include <chessrl/core/detail/sha256.hpp>

#include <cmath>
#include <set>
#include <sstream>

#include "support.hpp"

namespace chessrl::test {

template <Game G>
static std::string records_of(const Player<G>& first, const Player<G>& second, MatchOptions options) {
    std::string records;
    options.on_game = [&](const MatchGame& game, const MatchResult&) { records += game.record; };
    match<G>(first, second, options);
    return records;
}

TEST(Statistics, TheIntervalComesFromPairs) {
    MatchResult result{.wins = 110, .draws = 40, .losses = 50, .pairs = {5, 10, 35, 20, 30}};
    EXPECT_DOUBLE_EQ(result.score(), 0.65);
    EXPECT_NEAR(result.elo(), 107.54, 0.01);
    // 5 (.65)^2 + 10 (.4)^2 + 35 (.15)^2 + 20 (.1)^2 + 30 (.35)^2 = 8.375
    EXPECT_NEAR(result.score_margin(), 1.96 * std::sqrt(8.375 / 100 / 100), 1e-5);

    MatchResult sweep;
    for (int pair = 0; pair < 10; ++pair) sweep.add_pair(1, 1);
    EXPECT_EQ(sweep.elo(), max_elo);
    EXPECT_FALSE(sweep.elo_is_bounded());
    EXPECT_THAT(sweep.summary(),
                testing::AllOf(testing::HasSubstr("or more"), testing::Not(testing::HasSubstr("1200"))));
    EXPECT_LT(sweep.elo_low(), 400);
}

TEST(Match, TheSameSeedGivesTheSameGamesOnAnyThreads) {
    const auto play = [](std::uint64_t seed, int threads) {
        return records_of<Chess>(MaterialPlayer{}, GreedyPlayer{},
                                 {.pairs = 6, .limits = {.nodes = 300}, .seed = seed, .threads = threads});
    };
    EXPECT_EQ(play(1, 1), play(1, 3));
    EXPECT_NE(play(1, 1), play(2, 1));
}

TEST(Match, SwappedColoursMakeTwinsEven) {
    const MatchResult result = match<Chess>(MaterialPlayer{}, MaterialPlayer{}, {.pairs = 8, .limits = {.nodes = 200}});
    EXPECT_EQ(result.pairs[2], 8);
    EXPECT_GT(result.wins, 0);
}

/// The moves and results of draughts games, apart from how their records spell them.
static std::string draughts_games_in(const std::string& records) {
    std::istringstream in(records);
    std::string games;
    const auto add = [&](const GameState<Draughts>& game, const RawRecord& record) {
        games += fmt::format("{} {}\n", join(format_line<Draughts>(game.start(), game.moves()), " "),
                             result_token(record.result));
    };
    read_records<Draughts>(in, {add, [](std::size_t, const std::string& cause) { ADD_FAILURE() << cause; }});
    return games;
}

TEST(Match, RepeatedPairsAreNoEvidence) {
    const Scratch folder;
    std::string book;
    for (int copy = 0; copy < 25; ++copy) book += "4k3/8/8/8/8/8/4P3/R3K3 w - -\n4k3/8/8/8/8/8/3P4/R3K3 w - -\n";
    replace_file(folder / "book.epd", book);
    const MatchResult result =
        match<Chess>(MaterialPlayer{}, MaterialPlayer{},
                     {.pairs = 20000, .limits = {.nodes = 20}, .openings = folder / "book.epd", .sprt = Sprt{0, 5}});
    EXPECT_EQ(result.games(), 4);
    EXPECT_EQ(result.repeats, 50);
}

TEST(Match, NoTwoRandomStartsAreTheSame) {
    RandomStarts<Draughts> starts(Random(1), false);
    const std::uint64_t last = Draughts::hash(starts.of_pair(1199).position());
    std::set<std::uint64_t> seen;
    for (int pair = 0; pair < 1200; ++pair) seen.insert(Draughts::hash(starts.of_pair(pair).position()));
    EXPECT_EQ(seen.size(), 1200);
    EXPECT_TRUE(seen.contains(last));
}

// These never change: published scores depend on them.
TEST(Yardsticks, AreFrozen) {
    EXPECT_EQ(sha256(records_of<Chess>(GreedyPlayer{}, RandomPlayer{}, {.pairs = 4})).substr(0, 16),
              "6d798540e9e4388d");
    EXPECT_EQ(sha256(records_of<Chess>(DepthPlayer{2}, DepthPlayer{1}, {.pairs = 3})).substr(0, 16),
              "cf8027e531d9b9d6");
    EXPECT_EQ(
        sha256(draughts_games_in(records_of<Draughts>(GreedyPlayer{}, RandomPlayer{}, {.pairs = 8}))).substr(0, 16),
        "0fc2ef8ee21842be");
    EXPECT_EQ(
        sha256(draughts_games_in(records_of<Draughts>(DepthPlayer{5}, DepthPlayer{3}, {.pairs = 4}))).substr(0, 16),
        "f8489c70456f92a3");
}

TEST(Openings, ErrorsNameTheLine) {
    const Scratch folder;
    const auto read = [&](std::string_view text) {
        replace_file(folder / "book", text);
        return read_openings<Chess>(folder / "book").positions;
    };
    EXPECT_EQ(
        read("\xEF\xBB\xBF# title\r\n\r\n4k3/8/8/8/8/8/4P3/4K3\u00A0w - - id \"a\";\r\n4k3/8/8/8/8/8/4P3/4K3 b - - 0 1")
            .size(),
        2);
    EXPECT_REFUSED(read("4k3/8/8/8/8/8/4P3/4K3 w - -\nnonsense\n"), "line 2");
    EXPECT_REFUSED(read("4k3/8/8/8/8/8/8/4K3 w - -"), "already over");
    EXPECT_REFUSED(read(""), "no position");
    EXPECT_REFUSED(read(std::string(1 << 20, 'x')), "longer than");
}

TEST(Openings, ABookInPartsGivesEachOpeningOnceInEachRound) {
    const Scratch folder;
    constexpr int openings = 103;
    std::string lines;
    std::string games;
    for (int number = 1; number <= openings; ++number) {
        lines += fmt::format("# {0}\n4k3/8/8/8/8/8/4P3/4K3 w - - 0 {0}\n", number);
        games += fmt::format("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 {}\"]\n\ne4 *\n\n", number);
    }
    for (const auto& [name, text] : {std::pair("book.epd", lines), std::pair("book.pgn", games)}) {
        replace_file(folder / name, text);
        for (const std::size_t part : {1, 10, 103, 1000}) {
            const Book<Chess> book(folder / name, Random(part), {.most = part});
            std::vector<int> order(openings);
            for (int i = 0; i < openings; ++i) order[i] = book[i].move_number();
            EXPECT_EQ(std::set(order.begin(), order.end()).size(), openings);
            EXPECT_FALSE(std::ranges::is_sorted(order));
            // A resumed job starts anywhere in the order.
            EXPECT_EQ(Book<Chess>(folder / name, Random(part), {.most = part})[openings + 57].move_number(), order[57]);
        }
    }
    const Book<Chess> book(folder / "book.epd", Random(1), {.most = 10});
    replace_file(folder / "book.epd", lines.replace(lines.find("4P3"), 3, "3P4"));
    EXPECT_REFUSED(book[50], "changed");
    const std::atomic<bool> stop = true;
    EXPECT_THROW(read_openings<Chess>(folder / "book.epd", {.stop = &stop}), Interrupted);
}

TEST(Openings, ACompressedBookIsReadWholeOrRefused) {
    REQUIRE_DATA(path, "openings/noob_2moves.epd.zst");
    EXPECT_EQ(read_openings<Chess>(path).positions.size(), 7314);
    const Scratch folder;
    replace_file(folder / "cut.zst", contents(path).substr(0, 20000));
    EXPECT_REFUSED(read_openings<Chess>(folder / "cut.zst"), "truncated");
}

TEST(UciPlayer, CommandsAreSplitWithoutAShell) {
    EXPECT_THAT(split_command(R"( a  "b c"d '$e;' "")"), testing::ElementsAre("a", "b cd", "$e;", ""));
    EXPECT_REFUSED(split_command("a 'b"), "unclosed");
}

}  // namespace chessrl::test
