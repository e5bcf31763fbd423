/* The C API of libchessrl: rules, evaluation and search. docs/embedding.md introduces it.
 *
 * A function that returns a status changes nothing when it fails, and sets a handle that it was to make to NULL. No
 * pointer may be NULL unless its comment says so, but any `_free` takes NULL. A model may be used by many threads at
 * once, and any other handle by one at a time. No handle needs another to outlive it. */
#ifndef CHESSRL_H
#define CHESSRL_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions only add to the API. */
#define CHESSRL_API_VERSION 1
/* Enough for any position of the library's games. Sizes of text include its zero. */
#define CHESSRL_MAX_MOVES 512
#define CHESSRL_MAX_PIECES 64
#define CHESSRL_FEN_SIZE 176
#define CHESSRL_MOVE_SIZE 48
#define CHESSRL_MAX_LINE 32

typedef enum chessrl_status {
    CHESSRL_OK = 0,
    CHESSRL_BAD_INPUT = 1,
    CHESSRL_BUFFER_TOO_SMALL = 2,
    CHESSRL_OUT_OF_MEMORY = 3,
    CHESSRL_INTERNAL_ERROR = 4
} chessrl_status;

enum { CHESSRL_WHITE = 0, CHESSRL_BLACK = 1 };
enum { CHESSRL_UNFINISHED = 0, CHESSRL_WHITE_WINS = 1, CHESSRL_BLACK_WINS = 2, CHESSRL_DRAW = 3 };

typedef struct chessrl_board chessrl_board;
typedef struct chessrl_model chessrl_model;
typedef struct chessrl_evaluator chessrl_evaluator;
typedef struct chessrl_searcher chessrl_searcher;

/* UCI notation in chess, and the squares that are visited in draughts. */
typedef struct chessrl_move {
    char text[CHESSRL_MOVE_SIZE];
} chessrl_move;

/* docs/model-file.md numbers the kinds and squares: in chess from pawn to king, and from a1 along the ranks. */
typedef struct chessrl_piece {
    int color;
    int kind;
    int square;
} chessrl_piece;

/* The library's version, such as "0.1.0", and the CHESSRL_API_VERSION that it was built with. */
const char* chessrl_version(void);
int chessrl_api_version(void);
/* The cause of the calling thread's last failure, valid until its next one. */
const char* chessrl_last_error(void);

/* Boards: a game in progress. */

/* `game` is "chess", "draughts", "international" or "connect-four". A `fen` of NULL is the start. */
chessrl_status chessrl_board_new(const char* game, const char* fen, int chess960, chessrl_board** board);
chessrl_status chessrl_board_copy(const chessrl_board* board, chessrl_board** copy);
void chessrl_board_free(chessrl_board* board);
/* Takes any notation that the game reads, SAN included. */
chessrl_status chessrl_board_push(chessrl_board* board, const char* move);
chessrl_status chessrl_board_pop(chessrl_board* board);
chessrl_status chessrl_board_fen(const chessrl_board* board, char* fen, size_t size);
chessrl_status chessrl_board_turn(const chessrl_board* board, int* color);
/* `reason` may be NULL. It gets a word such as "checkmate" or "none", which lasts for ever. */
chessrl_status chessrl_board_outcome(const chessrl_board* board, int* result, const char** reason);
/* A legal move as a game record has it: SAN in chess. */
chessrl_status chessrl_board_san(const chessrl_board* board, const char* move, chessrl_move* written);
/* These two set `count` even when the buffer is too small. */
chessrl_status chessrl_board_legal_moves(const chessrl_board* board, chessrl_move* moves, size_t capacity,
                                         size_t* count);
chessrl_status chessrl_board_pieces(const chessrl_board* board, chessrl_piece* pieces, size_t capacity, size_t* count);

/* Models, and their networks in floats. A value is the mover's expected result, from -1 to 1. */

/* A `path` of NULL is the bundled chess model. */
chessrl_status chessrl_model_load(const char* path, chessrl_model** model);
chessrl_status chessrl_model_from_bytes(const void* bytes, size_t size, chessrl_model** model);
void chessrl_model_free(chessrl_model* model);
/* Words that last as long as the model. Either may be NULL. */
chessrl_status chessrl_model_describe(const chessrl_model* model, const char** game, const char** architecture);
chessrl_status chessrl_evaluate(const chessrl_model* model, const chessrl_board* board, float* value);
chessrl_status chessrl_evaluate_batch(const chessrl_model* model, const chessrl_board* const* boards, size_t count,
                                      float* values);
/* For a board that is given as its pieces. This and the evaluator below also serve a model of your own game. */
chessrl_status chessrl_evaluate_pieces(const chessrl_model* model, const chessrl_piece* pieces, size_t count, int mover,
                                       float* value);
/* For a model with a policy: the probability of each of the board's legal moves, in their order. */
chessrl_status chessrl_policy(const chessrl_model* model, const chessrl_board* board, float* probabilities,
                              size_t capacity, size_t* count);

/* Incremental evaluation of a board of your own, with an nnue model. Only `_new` and `_copy` allocate. */

/* The board starts empty. `depth` is how many pushes may be open. */
chessrl_status chessrl_evaluator_new(const chessrl_model* model, int depth, chessrl_evaluator** evaluator);
/* The copy shares the weights, and is for another thread. */
chessrl_status chessrl_evaluator_copy(const chessrl_evaluator* evaluator, chessrl_evaluator** copy);
void chessrl_evaluator_free(chessrl_evaluator* evaluator);
/* Empties the board, and forgets what was pushed. */
chessrl_status chessrl_evaluator_clear(chessrl_evaluator* evaluator);
chessrl_status chessrl_evaluator_add(chessrl_evaluator* evaluator, int color, int kind, int square);
chessrl_status chessrl_evaluator_remove(chessrl_evaluator* evaluator, int color, int kind, int square);
chessrl_status chessrl_evaluator_move(chessrl_evaluator* evaluator, int color, int kind, int from, int to);
/* Remembers the board, and goes back to it. */
chessrl_status chessrl_evaluator_push(chessrl_evaluator* evaluator);
chessrl_status chessrl_evaluator_pop(chessrl_evaluator* evaluator);
/* A push and a move in one call. A capture then only needs its `remove`. */
chessrl_status chessrl_evaluator_push_move(chessrl_evaluator* evaluator, int color, int kind, int from, int to);
/* For the side to move: 200 times the logit of its expected result. */
chessrl_status chessrl_evaluator_score(chessrl_evaluator* evaluator, int mover, int* score);

/* Search. */

/* A search ends at the first limit that it reaches. Zero is no limit, and one must be set. */
typedef struct chessrl_limits {
    int depth;
    uint64_t nodes;
    int64_t milliseconds;
} chessrl_limits;

typedef struct chessrl_decision {
    /* The best move, then the replies that it expects. */
    chessrl_move line[CHESSRL_MAX_LINE];
    size_t line_length;
    /* For the mover. `mate` counts the moves to the end, below 0 for a loss, and is 0 if none is seen. */
    int score;
    int mate;
    int depth;
    uint64_t nodes;
} chessrl_decision;

/* `way` is "alphabeta", "mcts", "policy", "selective", "blended" or "afterstate", or NULL for the model's own. */
chessrl_status chessrl_searcher_new(const chessrl_model* model, const char* way, int hash_megabytes,
                                    chessrl_searcher** searcher);
void chessrl_searcher_free(chessrl_searcher* searcher);
/* Forgets what earlier searches found. */
chessrl_status chessrl_searcher_new_game(chessrl_searcher* searcher, uint64_t seed);
chessrl_status chessrl_search(chessrl_searcher* searcher, const chessrl_board* board, const chessrl_limits* limits,
                              chessrl_decision* decision);
/* From any thread: a search that is under way returns its best move so far. */
chessrl_status chessrl_searcher_stop(chessrl_searcher* searcher);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
