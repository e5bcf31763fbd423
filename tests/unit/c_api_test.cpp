#include <chessrl.h>

#include <numeric>
#include <thread>

#include "support.hpp"

namespace chessrl::test {

class CApi : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(chessrl_model_load(nullptr, &model), CHESSRL_OK);
        ASSERT_EQ(chessrl_board_new("chess", nullptr, 0, &board), CHESSRL_OK);
    }
    void TearDown() override {
        chessrl_model_free(model);
        chessrl_board_free(board);
    }
    static void expect_bad(chessrl_status status, const char* cause) {
        EXPECT_EQ(status, CHESSRL_BAD_INPUT);
        EXPECT_THAT(chessrl_last_error(), testing::HasSubstr(cause));
    }

    chessrl_model* model = nullptr;
    chessrl_board* board = nullptr;
};

TEST_F(CApi, ABoardPlaysAGame) {
    std::array<chessrl_move, CHESSRL_MAX_MOVES> moves{};
    std::size_t count = 0;
    EXPECT_EQ(chessrl_board_legal_moves(board, moves.data(), 19, &count), CHESSRL_BUFFER_TOO_SMALL);
    EXPECT_EQ(count, 20);
    for (const char* move : {"f3", "e7e5", "g4"}) EXPECT_EQ(chessrl_board_push(board, move), CHESSRL_OK);
    EXPECT_EQ(chessrl_board_san(board, "d8h4", moves.data()), CHESSRL_OK);
    EXPECT_STREQ(moves[0].text, "Qh4#");
    expect_bad(chessrl_board_push(board, "Ke5"), "Ke5");

    chessrl_board* copy = nullptr;
    ASSERT_EQ(chessrl_board_copy(board, &copy), CHESSRL_OK);
    int result = 0;
    const char* reason = nullptr;
    chessrl_board_push(copy, "Qh4");
    chessrl_board_outcome(copy, &result, &reason);
    EXPECT_EQ(result, CHESSRL_BLACK_WINS);
    EXPECT_STREQ(reason, "checkmate");
    chessrl_board_free(copy);

    while (chessrl_board_pop(board) == CHESSRL_OK) --count;
    EXPECT_EQ(count, 17);
    std::array<char, CHESSRL_FEN_SIZE> fen{};
    EXPECT_EQ(chessrl_board_fen(board, fen.data(), fen.size()), CHESSRL_OK);
    EXPECT_EQ(fen.data(), Chess::format_position(Chess::start()));
    EXPECT_EQ(chessrl_board_fen(board, fen.data(), std::strlen(fen.data())), CHESSRL_BUFFER_TOO_SMALL);
}

TEST_F(CApi, SingleBatchedAndIncrementalEvaluationAgree) {
    chessrl_board* after = nullptr;
    chessrl_board_new("chess", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b", 0, &after);
    const std::array<const chessrl_board*, 2> boards{board, after};
    std::array<float, 2> values{};
    float single = 0;
    EXPECT_EQ(chessrl_evaluate_batch(model, boards.data(), 2, values.data()), CHESSRL_OK);
    EXPECT_EQ(chessrl_evaluate(model, after, &single), CHESSRL_OK);
    EXPECT_EQ(single, values[1]);
    chessrl_board_free(after);

    chessrl_evaluator* evaluator = nullptr;
    ASSERT_EQ(chessrl_evaluator_new(model, 4, &evaluator), CHESSRL_OK);
    std::array<chessrl_piece, CHESSRL_MAX_PIECES> pieces{};
    std::size_t count = 0;
    chessrl_board_pieces(board, pieces.data(), pieces.size(), &count);
    for (const auto [color, kind, square] : std::span(pieces).first(count))
        chessrl_evaluator_add(evaluator, color, kind, square);
    const auto value = [&](int mover) {
        int score = 0;
        EXPECT_EQ(chessrl_evaluator_score(evaluator, mover, &score), CHESSRL_OK);
        return score_to_value(score);
    };
    chessrl_evaluator_push_move(evaluator, CHESSRL_WHITE, 0, 12, 28);
    EXPECT_NEAR(value(CHESSRL_BLACK), values[1], 0.01);
    chessrl_evaluator_pop(evaluator);
    EXPECT_NEAR(value(CHESSRL_WHITE), values[0], 0.01);
    expect_bad(chessrl_evaluator_add(evaluator, 256, 0, 0), "colour");
    expect_bad(chessrl_evaluator_pop(evaluator), "nothing to pop");
    chessrl_evaluator_free(evaluator);
}

TEST_F(CApi, APolicyOfAnotherGame) {
    const std::string bytes = bytes_of(A2cLearner<Draughts>().model());
    chessrl_model* policy = nullptr;
    chessrl_board* draughts = nullptr;
    ASSERT_EQ(chessrl_model_from_bytes(bytes.data(), bytes.size(), &policy), CHESSRL_OK);
    ASSERT_EQ(chessrl_board_new("draughts", nullptr, 0, &draughts), CHESSRL_OK);
    std::array<float, CHESSRL_MAX_MOVES> probabilities{};
    std::size_t count = 0;
    EXPECT_EQ(chessrl_policy(policy, draughts, probabilities.data(), probabilities.size(), &count), CHESSRL_OK);
    EXPECT_EQ(count, 7);
    EXPECT_NEAR(std::accumulate(probabilities.begin(), probabilities.end(), 0.0), 1, 1e-5);
    expect_bad(chessrl_policy(model, board, probabilities.data(), probabilities.size(), &count), "no policy");
    expect_bad(chessrl_evaluate(policy, board, probabilities.data()), "not of draughts");
    chessrl_board_free(draughts);
    chessrl_model_free(policy);
}

TEST_F(CApi, AModelOfAnUnknownGameEvaluatesPieces) {
    BoardGeometry geometry = PieceSquares::of<Connect4>().board();
    geometry.game = "unheard-of";
    const std::string bytes =
        bytes_of(Nnue(PieceSquares(geometry), {.hidden = 8, .tuple_phases = 2}, Random(1)).model());
    chessrl_model* own = nullptr;
    chessrl_evaluator* evaluator = nullptr;
    ASSERT_EQ(chessrl_model_from_bytes(bytes.data(), bytes.size(), &own), CHESSRL_OK);
    ASSERT_EQ(chessrl_evaluator_new(own, 1, &evaluator), CHESSRL_OK);
    std::array<chessrl_piece, 2> pieces{{{CHESSRL_WHITE, 0, 3}, {CHESSRL_BLACK, 0, 10}}};
    for (const chessrl_piece& piece : pieces) chessrl_evaluator_add(evaluator, piece.color, piece.kind, piece.square);
    float value = 0;
    int score = 0;
    EXPECT_EQ(chessrl_evaluate_pieces(own, pieces.data(), pieces.size(), CHESSRL_BLACK, &value), CHESSRL_OK);
    EXPECT_EQ(chessrl_evaluator_score(evaluator, CHESSRL_BLACK, &score), CHESSRL_OK);
    EXPECT_NEAR(score, logit_to_score(value_to_logit(value)), 2);
    pieces[1].square = 42;
    expect_bad(chessrl_evaluate_pieces(own, pieces.data(), pieces.size(), CHESSRL_BLACK, &value), "square 42");
    chessrl_evaluator_free(evaluator);
    chessrl_model_free(own);
}

TEST_F(CApi, ASearchFindsAMateAndCanBeStopped) {
    chessrl_searcher* searcher = nullptr;
    expect_bad(chessrl_searcher_new(model, "guessing", 1, &searcher), "guessing");
    ASSERT_EQ(chessrl_searcher_new(model, nullptr, 1, &searcher), CHESSRL_OK);
    chessrl_decision decision{};
    chessrl_limits limits{};
    expect_bad(chessrl_search(searcher, board, &limits, &decision), "needs a limit");

    limits.depth = 100;
    std::atomic<bool> searching = true;
    std::thread stopper([&] {
        while (searching) chessrl_searcher_stop(searcher);
    });
    EXPECT_EQ(chessrl_search(searcher, board, &limits, &decision), CHESSRL_OK);
    searching = false;
    stopper.join();

    for (const char* move : {"f3", "e5", "g4"}) chessrl_board_push(board, move);
    limits.depth = 4;
    EXPECT_EQ(chessrl_search(searcher, board, &limits, &decision), CHESSRL_OK);
    EXPECT_STREQ(decision.line[0].text, "d8h4");
    EXPECT_EQ(decision.mate, 1);
    chessrl_board_push(board, "Qh4");
    expect_bad(chessrl_search(searcher, board, &limits, &decision), "checkmate");
    chessrl_searcher_free(searcher);
}

TEST_F(CApi, FailuresGiveACauseAndNoHandle) {
    chessrl_board* other = board;
    expect_bad(chessrl_board_new("go", nullptr, 0, &other), "unknown game");
    EXPECT_EQ(other, nullptr);
    expect_bad(chessrl_board_new("chess", "8/8/8/8/8/8/8/8 w", 0, &other), "king");
    expect_bad(chessrl_board_new(nullptr, nullptr, 0, &other), "NULL");
    expect_bad(chessrl_board_new("chess", nullptr, 0, nullptr), "NULL");
    expect_bad(chessrl_board_push(nullptr, "e4"), "NULL");
    chessrl_model* missing = model;
    expect_bad(chessrl_model_load("no such file", &missing), "No such file");
    expect_bad(chessrl_model_from_bytes("junk", 4, &missing), "truncated");
    EXPECT_EQ(missing, nullptr);
    EXPECT_EQ(chessrl_api_version(), CHESSRL_API_VERSION);
}

}  // namespace chessrl::test
