// The rules and the notation of international draughts.

#include "support.hpp"

namespace chessrl::test {
namespace {

GameState<International> game_of_ten(std::string_view fen) {
    return GameState<International>(International::parse_position(fen));
}

std::vector<std::string> moves_of_ten(std::string_view fen) { return AnyGame("international", fen)->legal_moves(); }

/// The reason of the draw that shuffling leads to, and the plies until then. No position comes twice, and nothing is
/// taken.
std::pair<std::string_view, int> shuffled_to_a_draw(std::string_view fen) {
    for (std::uint64_t seed = 0;; ++seed) {
        Random random(seed);
        GameState<International> game = game_of_ten(fen);
        for (int tries = 0; tries < 1000 && !game.outcome().over(); ++tries) {
            const auto move = random.pick(game.legal_moves());
            const auto next = International::play(game.position(), move);
            if (game.position().kind_at(move.from()) == draughts::king && !International::must_respond(next) &&
                std::ranges::count(game.earlier(), next.key()) == 0)
                game.play(move);
        }
        if (game.outcome().over()) return {game.outcome().reason, game.plies()};
    }
}

}  // namespace

// Bert Tuyt, Ed Gilbert and Rein Halbersma published these counts on the World Draughts Forum.
TEST(International, PerftGivesThePublishedCounts) {
    EXPECT_EQ(perft<International>(International::start(), 8), 6'483'961);
    EXPECT_EQ(perft<International>(
                  game_of_ten("W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26").position(), 12),
              1'910'989);
    EXPECT_EQ(perft<International>(
                  game_of_ten("B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24").position(), 6),
              629'010);
}

TEST(International, TheLargestCaptureIsCompulsory) {
    EXPECT_THAT(moves_of_ten("W:W31,35:B27,30,18"), testing::ElementsAre("31x22x13"));
}

TEST(International, AManIsCrownedOnlyIfItStopsOnTheLastRank) {
    const auto after = [](std::string_view fen, std::string_view move) {
        AnyGame game("international", fen);
        game->play(move);
        return game->position();
    };
    EXPECT_EQ(after("W:W12:B8,9,45", "12x14"), "B:W14:B45");
    EXPECT_EQ(after("W:W12:B8,45", "12x3"), "B:WK3:B45");
}

TEST(International, TheDrawRulesCountTheirMoves) {
    using Draw = std::pair<std::string_view, int>;
    EXPECT_EQ(shuffled_to_a_draw("W:WK1,K2:BK49"), Draw("lone_king", 10));
    EXPECT_EQ(shuffled_to_a_draw("W:WK1,K2,36:BK49"), Draw("lone_king", 32));
    EXPECT_EQ(shuffled_to_a_draw("W:WK1,K2,36:BK49,15"), Draw("kings_only", 50));
}

TEST(International, ARecordIsPdnWithResultsOutOfTwo) {
    GameState<International> game;
    for (const char* move : {"32-28", "19-23", "28x19", "14x23"}) game.play(move);
    const std::string record = format_record(game, {.outcome = {Result::black_wins}});
    for (const char* part : {"[GameType \"20\"]", "[Result \"0-2\"]", "1. 32-28 19-23 2. 28x19 14x23 *"})
        EXPECT_THAT(record, testing::HasSubstr(part));
}

TEST(Hub, LinesPositionsAndMovesAreAsTheProtocolWritesThem) {
    const hub::Line line("pos  pos=Wbe moves=\"32-28 19-23\" flag");
    EXPECT_EQ(line.command, "pos");
    EXPECT_EQ(line["moves"], "32-28 19-23");
    EXPECT_TRUE(line.has("flag"));
    EXPECT_EQ(hub::argument("message", "a \"b\"\nc"), " message=\"a 'b'\\x0ac\"");

    const AnyGame game("international", "W:W31,K35:B27,18");
    EXPECT_EQ(hub::parse_position("international", hub::format_position(game))->position(), game->position());
    EXPECT_THAT(hub::format_line(game, game->legal_moves()), testing::ElementsAre("31x13x18x27"));
    EXPECT_EQ(hub::parse_move(game, "31x13x27x18"), "31x22x13");
    EXPECT_THROW(hub::parse_move(game, "31x22x27"), Error);

    // As pydraughts 0.6.7 writes them.
    const AnyGame russian("draughts", "W:Wa1,Kc3:Bd4,h8,f6");
    EXPECT_EQ(hub::format_position(russian), "WeeebeeeeeebeeeeeebeeeWeeeeeeweee");
    EXPECT_THAT(hub::format_line(russian, russian->legal_moves()), testing::ElementsAre("10x28x14x23"));
}

}  // namespace chessrl::test
