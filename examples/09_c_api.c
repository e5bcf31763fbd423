/* From plain C: evaluates a position, follows a move incrementally, and searches.
 * Usage: example_09_c_api [FEN] */

#include <chessrl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(chessrl_status status) {
    if (status == CHESSRL_OK) return;
    fprintf(stderr, "%s\n", chessrl_last_error());
    exit(2);
}

/* An engine with a board of its own would give the evaluator that board's pieces. */
static void score_incrementally(const chessrl_model* model, const chessrl_board* board) {
    chessrl_evaluator* evaluator = NULL;
    chessrl_piece pieces[CHESSRL_MAX_PIECES];
    size_t count = 0;
    int mover = 0;
    int score = 0;
    check(chessrl_evaluator_new(model, 64, &evaluator));
    check(chessrl_board_pieces(board, pieces, CHESSRL_MAX_PIECES, &count));
    for (size_t i = 0; i < count; ++i)
        check(chessrl_evaluator_add(evaluator, pieces[i].color, pieces[i].kind, pieces[i].square));
    check(chessrl_board_turn(board, &mover));

    check(chessrl_evaluator_push(evaluator));
    check(chessrl_evaluator_remove(evaluator, pieces[0].color, pieces[0].kind, pieces[0].square));
    check(chessrl_evaluator_score(evaluator, mover, &score));
    printf("without the piece on square %d: %d\n", pieces[0].square, score);
    check(chessrl_evaluator_pop(evaluator));
    check(chessrl_evaluator_score(evaluator, mover, &score));
    printf("with it: %d\n", score);
    chessrl_evaluator_free(evaluator);
}

int main(int argc, char** argv) {
    chessrl_model* model = NULL;
    chessrl_board* board = NULL;
    chessrl_searcher* searcher = NULL;
    const chessrl_limits limits = {.depth = 10};
    chessrl_decision decision;
    chessrl_move written;
    float value = 0;

    check(chessrl_model_load(NULL, &model));
    check(chessrl_board_new("chess", argc > 1 ? argv[1] : NULL, 0, &board));
    check(chessrl_evaluate(model, board, &value));
    printf("libchessrl %s: value %+.3f\n", chessrl_version(), value);
    score_incrementally(model, board);

    check(chessrl_searcher_new(model, NULL, 16, &searcher));
    check(chessrl_search(searcher, board, &limits, &decision));
    check(chessrl_board_san(board, decision.line[0].text, &written));
    printf("best move %s, score %d\n", written.text, decision.score);

    chessrl_searcher_free(searcher);
    chessrl_board_free(board);
    chessrl_model_free(model);
    return 0;
}
