#include "support.hpp"

namespace chessrl::test {

TEST(DraughtsPerft, PublishedCountsToDepthEleven) {
    const std::array<std::uint64_t, 11> leaves{7,      49,     302,     1469,     7482,     37986,
                                               190146, 929899, 4570586, 22444032, 110917189};
    for (int depth = 1; depth <= 11; ++depth) EXPECT_EQ(perft<Draughts>(Draughts::start(), depth), leaves[depth - 1]);
}

/// Finds king moves that repeat no position and offer no capture until the rules call a draw. Returns its ply and
/// reason.
static std::pair<int, std::string_view> shuffle_until_drawn(
    const char* fen, const std::function<bool(const GameState<Draughts>&)>& allowed = {}, int man_moves_every = 1000) {
    Random random(1);
    for (int attempt = 0; attempt < 100'000; ++attempt) {
        auto game = game_at<Draughts>(fen);
        for (bool stuck = false; !stuck;) {
            if (const Outcome outcome = game.outcome(); outcome.over()) return {game.plies(), outcome.reason};
            auto moves = game.legal_moves();
            random.shuffle(std::span(moves));
            const bool by_man = game.plies() % man_moves_every == man_moves_every - 1;
            stuck = std::ranges::none_of(moves, [&](draughts::Move move) {
                GameState<Draughts> next = game;
                next.play(move);
                const bool fits = (game.position().kind_at(move.from()) == draughts::man) == by_man &&
                                  !move.promotes() && !next.legal_moves().empty() &&
                                  !Draughts::must_respond(next.position()) && (!allowed || allowed(next)) &&
                                  std::ranges::count(next.earlier(), next.position().key()) == 0;
                if (fits) game = next;
                return fits;
            });
        }
    }
    return {};
}

static auto black_on_long_diagonal(bool wanted) {
    return [wanted](const GameState<Draughts>& game) {
        return ((game.position().pieces(black) & draughts::long_diagonal) != 0) == wanted;
    };
}

TEST(DraughtsDraws, ThreefoldRepetition) {
    auto game = game_at<Draughts>("W:WKc1,a3,a5:BKb8,h6,h4", "c1-d2 b8-a7 d2-c1 a7-b8 c1-d2 b8-a7 d2-c1");
    EXPECT_FALSE(game.outcome().over());
    game.play("a7-b8");
    EXPECT_EQ(game.outcome().reason, "threefold");
}

TEST(DraughtsDraws, FifteenMovesOfKingsAlone) {
    EXPECT_THAT(shuffle_until_drawn("W:WKc1,a1,a3,a5:BKb8,h8,h6,h4"), testing::Pair(30, "kings_only"));
    EXPECT_THAT(shuffle_until_drawn("W:WKc1,a1:Bh8,Kb8,h6,h4,a7,f8,d8,g7"), testing::Pair(30, "kings_only"));
}

TEST(DraughtsDraws, ThreeKingsAgainstOne) {
    EXPECT_THAT(shuffle_until_drawn("W:WKc1,Ke1,Ka3:BKb8", black_on_long_diagonal(false)),
                testing::Pair(30, "three_kings"));
    // A man's moves do not set this count back.
    EXPECT_THAT(shuffle_until_drawn("W:WKc1,Ke1,Ka3,a1:BKb8", {}, 21), testing::Pair(30, "three_kings"));
}

TEST(DraughtsDraws, TheLoneKingOnTheLongDiagonal) {
    for (const char* fen : {"W:WKc1,Ke1,Ka3:BKh8", "W:WKc1,Ke1,a3:BKh8", "W:WKc1,a5,a3:BKh8"}) {
        EXPECT_THAT(shuffle_until_drawn(fen, black_on_long_diagonal(true)), testing::Pair(10, "long_diagonal")) << fen;
    }
    EXPECT_THAT(shuffle_until_drawn("W:WKc1,a5,a3:BKb8", black_on_long_diagonal(false)),
                testing::Pair(30, "kings_only"));
}

TEST(DraughtsDraws, EndingsWithNoCaptureOrPromotion) {
    EXPECT_THAT(shuffle_until_drawn("W:WKc1,a3:BKb8"), testing::Pair(10, "no_progress"));
    EXPECT_THAT(shuffle_until_drawn("W:WKc1,a1,e1:BKb8,h8", {}, 21), testing::Pair(60, "no_progress"));
    EXPECT_THAT(shuffle_until_drawn("W:WKc1,a1,e1,g1:BKb8,h8,d8", {}, 21), testing::Pair(120, "no_progress"));
    // A promotion starts the count again, and it does not run while one side has no king.
    auto game =
        game_at<Draughts>("W:WKc1,a7:BKh4", "c1-a3 h4-e1 a3-f8 e1-h4 f8-h6 h4-e1 h6-c1 e1-a5 a7-b8 a5-d8 c1-a3 d8-h4");
    EXPECT_FALSE(game.outcome().over());
    EXPECT_FALSE(game_at<Draughts>("W:WKc1:Bb8", "c1-a3 b8-a7 a3-c1 a7-b6 c1-h6 b6-a5 h6-c1 a5-b4 c1-h6 b4-a3 h6-f8")
                     .outcome()
                     .over());
}

TEST(DraughtsDraws, TheCutOffIsRecordedApart) {
    static_assert(Draughts::ply_limit == 300);
    /// Keeps a game going: it never offers a capture if it can help it, and moves a man only when a draw is near.
    struct Staller final : ScoringAgent<Draughts> {
        int keep_best(const GameState<Draughts>& game, Draughts::MoveList& moves) override {
            return keep_highest(moves, 0, [&](std::size_t i, int) {
                const auto next = game.position().after(moves[i]);
                const bool timely = (next.king_plies() == 0) == (game.position().king_plies() > 24);
                return (Draughts::must_respond(next) ? 0 : 4) +
                       (std::ranges::count(game.earlier(), next.key()) == 0 ? 2 : 0) + (timely ? 1 : 0);
            });
        }
        void after_move() override { ++handed_over; }
        int handed_over = 0;
    } staller;
    auto game = game_at<Draughts>("W:WKe3,Kd2,a1,c1,e1,g1:BKd6,Ke7,b8,d8,f8,h8");
    const Verdict verdict = referee<Draughts>(game, {&staller, &staller}, {}, Random(1));
    EXPECT_EQ(verdict.outcome.reason, "cutoff");
    EXPECT_EQ(game.plies(), 300);
    EXPECT_EQ(staller.handed_over, 300);
    EXPECT_FALSE(game.outcome().over());
}

TEST(DraughtsNotation, FensInOtherForms) {
    EXPECT_EQ(draughts::parse_fen("W:W21-32:B1-12."), Draughts::start());
    EXPECT_EQ(draughts::to_fen(draughts::parse_fen(" b: Bh6, K1 :WG3,a1:H0:F7\r\n")), "B:Wa1,g3:BKb8,h6");
    EXPECT_REFUSED(draughts::parse_fen("W:Wa2:Bb8"), "light square");
    EXPECT_REFUSED(draughts::parse_fen("W:Wa1:Ba1"), "two pieces");
    EXPECT_REFUSED(draughts::parse_fen("W:Wb8:Bh6"), "last rank");
    EXPECT_REFUSED(draughts::parse_fen("W:W31-50:B1-20"), "International");
    EXPECT_REFUSED(draughts::parse_fen("W:W17-32:B1"), "more than 12");
    EXPECT_REFUSED(draughts::parse_fen("W:Wa1"), "one of Black's");
    EXPECT_REFUSED(draughts::parse_fen("8/8/8/8/8/8/8/8 w - -"), "side to move");
}

TEST(DraughtsNotation, ShortCapturesMustBeUnambiguous) {
    const auto position = draughts::parse_fen("W:WKb2,g1:Bb6,d4,d6,e7,h8");
    EXPECT_REFUSED(draughts::parse_move(position, "b2xa5"), "ambiguous");
    EXPECT_EQ(Draughts::format_move(position, draughts::parse_move(position, "B2 x d8 x a5!")), "b2:f6:d8:a5");
    EXPECT_REFUSED(draughts::parse_move(position, "g1-h2"), "a capture must be made");
}

}  // namespace chessrl::test
