#include <sstream>

#include "support.hpp"

namespace chessrl::test {

TEST(Bootstrap, AgreesWithTheNormalApproximation) {
    std::vector<double> differences(400, 0.0);
    std::fill_n(differences.begin(), 200, 1.0);  // a mean of 0.5, with a standard error of 0.025
    const auto [plain, adjusted] = bootstrap_intervals(differences, 5, Random(1));
    const double mean = 200.0 / 402;  // with the two made-up differences
    EXPECT_NEAR(plain.low, mean - 1.96 * 0.025, 0.003);
    EXPECT_NEAR(plain.high, mean + 1.96 * 0.025, 0.003);
    EXPECT_NEAR(adjusted.high, mean + 2.576 * 0.025, 0.004);
}

TEST(Compare, APlayerDoesNotDifferFromItself) {
    const Comparison comparison = compare<Draughts>(GreedyPlayer{}, GreedyPlayer{}, {RandomPlayer{}}, {.pairs = 16});
    EXPECT_EQ(comparison.rows[0].difference, 0);
    EXPECT_NEAR(comparison.rows[0].interval.low, -comparison.rows[0].interval.high, 0.07);
    EXPECT_GT(comparison.decisions, 100);
    EXPECT_EQ(comparison.disagreements, 0);
    EXPECT_GT(comparison.promotions[0], 0);
}

TEST(Compare, TheLogGivesTheResultsAgainAndShowsTampering) {
    std::vector<std::string> records;
    const Comparison played =
        compare<Draughts>(DepthPlayer{3}, RandomPlayer{}, {GreedyPlayer{}, DepthPlayer{1}},
                          {.pairs = 8, .on_record = [&](const std::string& record) { records.push_back(record); }});
    EXPECT_GT(played.rows[0].difference, 0);
    for (std::size_t pair = 0; pair < 8; ++pair)
        EXPECT_THAT(records[2 * pair], testing::HasSubstr(fmt::format("[OpeningPlies \"{}\"]", 8 * (1 + pair % 7))));
    const auto replay = [](const std::vector<std::string>& log) {
        std::istringstream in(join(log, ""));
        return replay_comparison<Draughts>(in).summary();
    };
    EXPECT_EQ(replay(records), played.summary());
    EXPECT_REFUSED(replay({records.begin() + 1, records.end()}), "63 of the comparison's 64 games");
    records.push_back(records[0]);
    EXPECT_REFUSED(replay(records), "twice");
    records[0]
        .erase(records[0].rfind(". ") + 2, std::string::npos)
        .append(result_token(Result::white_wins))
        .append("\n");
    EXPECT_REFUSED(replay(records), "the moves give *");
}

TEST(Records, LimitsAndOpenBracketsSkipOneGame) {
    const std::string good = "[Event \"next\"]\n\n1. e4 *\n";
    const auto causes = [&](const std::string& bad) {
        std::istringstream in(bad.ends_with("\n") ? bad + good : good + bad);
        std::string found;
        int games = 0;
        read_records<Chess>(
            in, {[&](const auto&, const auto&) { ++games; },
                 [&](std::size_t line, const std::string& cause) { found += fmt::format("{}: {}", line, cause); }});
        EXPECT_EQ(games, 1);
        return found;
    };
    std::string endless;
    for (int i = 0; i < 30'000; ++i) endless += "Nf3 Nf6 Ng1 Ng8 ";
    EXPECT_THAT(causes(endless + "*\n"), testing::HasSubstr("1: the game is longer than 100000 plies"));
    EXPECT_THAT(causes("1. e4 { open"), testing::HasSubstr("comment from line 4 is not closed"));
    EXPECT_THAT(causes("1. e4 " + std::string(1'000'000, '(') + "\n"), testing::HasSubstr("variation is not closed"));
    EXPECT_THAT(causes("[White \"open\n1. e4 *\n"), testing::HasSubstr("1: the tag White is not closed"));
    EXPECT_THAT(causes("1. e4 e5\n2. Ke3 *\n"), testing::HasSubstr("2: illegal move 'Ke3'"));
}

}  // namespace chessrl::test
