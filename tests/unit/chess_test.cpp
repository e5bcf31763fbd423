#include "support.hpp"

namespace chessrl::test {

constexpr std::uint64_t perft_cap = 1'000'000;

/// Checks lines of the form `FEN ;D1 20 ;D2 400`, and returns the number of positions.
static std::size_t check_perft_lines(const std::filesystem::path& path, bool chess960) {
    const std::vector<std::string> lines = lines_of(path);
    for (const std::string& line : lines) {
        const chess::Epd epd = chess::parse_epd(line, chess960);
        EXPECT_FALSE(epd.operations.empty()) << line;
        for (const auto& [code, operands] : epd.operations) {
            const std::uint64_t leaves = std::stoull(operands.at(0));
            if (leaves > 5 * perft_cap) continue;
            EXPECT_EQ(perft<Chess>(epd.position, std::stoi(code.substr(1))), leaves) << line;
        }
    }
    return lines.size();
}

TEST(ChessPerft, PublishedCounts) {
    EXPECT_EQ(perft<Chess>(Chess::start(), 5), 4'865'609);
    EXPECT_EQ(perft<Chess>(chess::parse_fen("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"), 4),
              4'085'603);
}

TEST(ChessPerft, StandardSuite) {
    REQUIRE_DATA(path, "perft/standard.epd.zst");
    EXPECT_EQ(check_perft_lines(path, false), 128);
}

TEST(ChessPerft, Chess960Suite) {
    REQUIRE_DATA(path, "perft/fischer.epd.zst");
    EXPECT_EQ(check_perft_lines(path, true), 960);
}

TEST(ChessPerft, TrickyPositionsAreCountedRightlyOrRefused) {
    REQUIRE_DATA(path, "perft/tricky.perft.zst");
    std::optional<chess::Position> position;
    int accepted = 0;
    for (const std::string& line : lines_of(path)) {
        const auto words = split_words(line);
        if (line.starts_with("epd ")) {
            position.reset();
            const std::string cause = refusal([&] { position = chess::parse_fen(line.substr(4), true); });
            EXPECT_TRUE(position || cause.find("more than 16 pieces") != std::string::npos) << line << ": " << cause;
            accepted += position ? 1 : 0;
        } else if (line.starts_with("perft ") && position && parse_unsigned(words[2]) <= 20 * perft_cap) {
            EXPECT_EQ(perft<Chess>(*position, std::stoi(std::string(words[1]))), parse_unsigned(words[2]))
                << chess::to_fen(*position);
        }
    }
    EXPECT_GE(accepted, 24);
}

TEST(Chess, TheMoveListHoldsFifteenQueens) {
    const auto game = game_at<Chess>("Q3Q2Q/1Q4Q1/3Q4/Q4Q1Q/2Q5/Q3Q2Q/pp3Q2/kb1Q2K1 w - - 0 1");
    EXPECT_GT(game.legal_moves().size(), 200);
    EXPECT_EQ(game.legal_moves().size(), Chess::count_moves(game.position()));
    EXPECT_REFUSED(chess::parse_fen("QQQQQQBk/Q5BB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - -"), "more than 16 pieces");
}

TEST(Chess, IncrementalStateEqualsAFreshParse) {
    for_random_positions<Chess>(60, 1, [](const GameState<Chess>& game) {
        ASSERT_EQ(chess::parse_fen(chess::to_fen(game.position()), game.position().chess960()), game.position());
    });
}

TEST(Chess, AnySixteenBitsAreLegalOnlyIfGenerated) {
    for_random_positions<Chess>(8, 2, [](const GameState<Chess>& game) {
        if (game.plies() % 25 != 0) return;
        std::vector<chess::Move> found;
        for (int bits = 0; bits < 1 << 16; ++bits) {
            if (const auto move = Chess::find_move(game.position(), bits)) found.push_back(*move);
        }
        const auto moves = game.legal_moves();
        ASSERT_TRUE(std::ranges::is_permutation(found, moves)) << chess::to_fen(game.position());
    });
}

TEST(Chess, Chess960StartsFollowScharnaglsNumbers) {
    EXPECT_EQ(chess::chess960_start(518).key(), Chess::start().key());
    EXPECT_THAT(chess::to_fen(chess::chess960_start(0)), testing::StartsWith("bbqnnrkr/"));
    EXPECT_THAT(chess::to_fen(chess::chess960_start(959)), testing::StartsWith("rkrnnqbb/"));
}

TEST(ChessNotation, LooseFormsMeanTheOneMoveThatFits) {
    const auto position = chess::parse_fen("r3k2r/1P6/8/3pP3/8/2N3N1/8/R3K2R w KQkq d6 0 1");
    const std::vector<std::pair<const char*, const char*>> forms{{"0-0", "e1g1"},      {"O\u2013O\u2013O+", "e1c1"},
                                                                 {"e1h1", "e1g1"},     {"exd6 e.p.", "e5d6"},
                                                                 {"Nc3-e4!?", "c3e4"}, {"Nge4", "g3e4"},
                                                                 {"bxa8=Q+", "b7a8q"}, {"b8N", "b7b8n"},
                                                                 {"b7b8b", "b7b8b"},   {"E5E6", "e5e6"},
                                                                 {"Pe6", "e5e6"},      {"b8(R)", "b7b8r"}};
    for (const auto& [text, uci] : forms)
        EXPECT_EQ(chess::to_uci(position, chess::parse_move(position, text)), uci) << text;
    EXPECT_REFUSED(chess::parse_move(position, "Ne4"), "ambiguous");
    EXPECT_REFUSED(chess::parse_move(position, "b7b8"), "ambiguous");
    EXPECT_REFUSED(chess::parse_move(position, "e5e7"), "illegal");
    EXPECT_REFUSED(chess::parse_move(position, "0000"), "not a move");
}

TEST(ChessNotation, EpdOperationsAreRead) {
    const auto epd = chess::parse_epd(R"(6k1/5ppp/8/8/8/8/8/3R2K1 w - - bm Rd8# Rd7; id "a; b"; hmvc 7; fmvn 9;)");
    EXPECT_THAT(epd.operations.at("bm"), testing::ElementsAre("Rd8#", "Rd7"));
    EXPECT_THAT(epd.operations.at("id"), testing::ElementsAre("a; b"));
    EXPECT_THAT(chess::to_fen(epd.position), testing::EndsWith(" 7 9"));
}

TEST(ChessNotation, RecordsEscapeTagsAndNumberFromTheFen) {
    const auto game = game_at<Chess>("6k1/8/8/8/8/1r6/r7/6K1 b - - 0 30", "Rb1");
    EXPECT_EQ(format_record(game, {.white = "a \"b\"\n\\", .outcome = game.outcome()}),
              "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"a \\\"b\\\" \\\\\"]\n[Black "
              "\"?\"]\n"
              "[Result \"0-1\"]\n[SetUp \"1\"]\n[FEN \"6k1/8/8/8/8/1r6/r7/6K1 b - - 0 30\"]\n\n30... Rb1# {checkmate} "
              "0-1\n\n");
}

TEST(Chess, ExchangeValues) {
    const auto expect_value = [](const char* fen, const char* text, int value) {
        const auto position = chess::parse_fen(fen);
        const auto move = chess::parse_move(position, text);
        EXPECT_TRUE(chess::see_ge(position, move, value)) << fen;
        EXPECT_FALSE(chess::see_ge(position, move, value + 1)) << fen;
    };
    expect_value("4k3/8/8/4p3/8/8/8/K3R3 w - -", "Rxe5", 100);
    expect_value("4k3/8/3p4/4p3/8/8/8/K3R3 w - -", "Rxe5", -400);
    expect_value("k3r3/8/8/4p3/8/8/4R3/K3R3 w - -", "Rxe5", 100);  // the second rook looks through the first
    expect_value("8/8/4k3/4p3/8/8/1B6/K3R3 w - -", "Rxe5", 100);   // the king may not take back
    expect_value("k3r3/8/3p4/4n3/8/5N2/8/K3R3 w - -", "Nxe5", 0);
}

}  // namespace chessrl::test
