#include <chessrl.h>

#include <chessrl/engine.hpp>
#include <chessrl/models/board_evaluator.hpp>

#include <sstream>

using namespace chessrl;

// NOLINTBEGIN(readability-identifier-naming): C's names
struct chessrl_board : AnyGame {};
struct chessrl_model {
    Model model;
    BatchEvaluator network{model};
};
struct chessrl_evaluator : BoardEvaluator {};
struct chessrl_searcher {
    AnyAgent agent;
    SearchSignals signals{};
};
// NOLINTEND(readability-identifier-naming)

namespace {

#define CHESSRL_CHECK(G) static_assert(G::MoveList::capacity <= CHESSRL_MAX_MOVES);
CHESSRL_FOR_EACH_GAME(CHESSRL_CHECK)
#undef CHESSRL_CHECK

struct TooSmall : Error {
    using Error::Error;
};

/// Not a string, so that reporting a lack of memory needs none.
thread_local std::array<char, 1024> last_error;

/// Turns the exception in flight into a status.
[[gnu::noinline]] chessrl_status failure() noexcept {
    const auto report = [](chessrl_status status, const char* cause) {
        std::snprintf(last_error.data(), last_error.size(), "%s", cause);
        return status;
    };
    try {
        throw;
    } catch (const TooSmall& error) {
        return report(CHESSRL_BUFFER_TOO_SMALL, error.what());
    } catch (const Error& error) {
        return report(CHESSRL_BAD_INPUT, error.what());
    } catch (const std::bad_alloc&) {
        return report(CHESSRL_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return report(CHESSRL_INTERNAL_ERROR, error.what());
    } catch (...) {
        return report(CHESSRL_INTERNAL_ERROR, "an unknown exception");
    }
}

[[noreturn, gnu::noinline]] void refuse(const char* cause) { throw Error(cause); }

/// Runs `work` unless one of the pointers is null. No exception gets past it.
template <class Work, class... Pointers>
[[gnu::always_inline]] inline chessrl_status guarded(const Work& work, const Pointers*... needed) noexcept {
    try {
        const bool all_given = (... && (needed != nullptr));
        if (!all_given) refuse("an argument is NULL");
        work();
        return CHESSRL_OK;
    } catch (...) {
        return failure();
    }
}

/// Sets `*handle` to what `make` returns.
template <class Handle, class Make, class... Pointers>
chessrl_status create(Handle** handle, const Make& make, const Pointers*... needed) {
    if (handle != nullptr) *handle = nullptr;
    return guarded([&] { *handle = new Handle{make()}; }, handle, needed...);
}

void check_room(std::size_t needed, std::size_t room) {
    if (needed > room) throw TooSmall(fmt::format("the buffer has room for {}, and needs {}", room, needed));
}

void copy_text(const std::string& text, char* out, std::size_t size) {
    check_room(text.size() + 1, size);
    std::memcpy(out, text.c_str(), text.size() + 1);
}

void convert(const std::string& move, chessrl_move& out) { copy_text(move, out.text, sizeof out.text); }
void convert(Placed piece, chessrl_piece& out) { out = {piece.color, piece.kind, piece.square}; }
void convert(float number, float& out) { out = number; }

void copy_list(const auto& list, auto* out, std::size_t capacity, std::size_t* count) {
    check_room(*count = list.size(), capacity);
    for (const auto& item : list) convert(item, *out++);
}

Color color_of(int number) {
    if (number != CHESSRL_WHITE && number != CHESSRL_BLACK) refuse("a colour is 0 for White or 1 for Black");
    return static_cast<Color>(number);
}

}  // namespace

const char* chessrl_version() { return CHESSRL_VERSION; }
int chessrl_api_version() { return CHESSRL_API_VERSION; }
const char* chessrl_last_error() { return last_error.data(); }

void chessrl_board_free(chessrl_board* board) { delete board; }
void chessrl_model_free(chessrl_model* model) { delete model; }
void chessrl_evaluator_free(chessrl_evaluator* evaluator) { delete evaluator; }
void chessrl_searcher_free(chessrl_searcher* searcher) { delete searcher; }

chessrl_status chessrl_board_new(const char* game, const char* fen, int chess960, chessrl_board** board) {
    const auto position = fen != nullptr ? std::optional<std::string_view>(fen) : std::nullopt;
    return create(board, [&] { return AnyGame(game, position, chess960 != 0); }, game);
}

chessrl_status chessrl_board_copy(const chessrl_board* board, chessrl_board** copy) {
    return create(copy, [&]() -> AnyGame { return *board; }, board);
}

chessrl_status chessrl_board_push(chessrl_board* board, const char* move) {
    return guarded([&] { (*board)->play(move); }, board, move);
}

chessrl_status chessrl_board_pop(chessrl_board* board) {
    return guarded([&] { (*board)->undo(); }, board);
}

chessrl_status chessrl_board_fen(const chessrl_board* board, char* fen, size_t size) {
    return guarded([&] { copy_text((*board)->position(), fen, size); }, board, fen);
}

chessrl_status chessrl_board_turn(const chessrl_board* board, int* color) {
    return guarded([&] { *color = (*board)->side_to_move(); }, board, color);
}

chessrl_status chessrl_board_outcome(const chessrl_board* board, int* result, const char** reason) {
    const auto read = [&] {
        const Outcome outcome = (*board)->outcome();
        *result = static_cast<int>(outcome.result);
        if (reason != nullptr) *reason = outcome.reason.data();  // a literal, so it ends in a zero
    };
    return guarded(read, board, result);
}

chessrl_status chessrl_board_san(const chessrl_board* board, const char* move, chessrl_move* written) {
    return guarded([&] { convert((*board)->record_move(move), *written); }, board, move, written);
}

chessrl_status chessrl_board_legal_moves(const chessrl_board* board, chessrl_move* moves, size_t capacity,
                                         size_t* count) {
    return guarded([&] { copy_list((*board)->legal_moves(), moves, capacity, count); }, board, moves, count);
}

chessrl_status chessrl_board_pieces(const chessrl_board* board, chessrl_piece* pieces, size_t capacity, size_t* count) {
    return guarded([&] { copy_list((*board)->pieces(), pieces, capacity, count); }, board, pieces, count);
}

chessrl_status chessrl_model_load(const char* path, chessrl_model** model) {
    return create(model, [&] { return path != nullptr ? Model::load(path) : default_model(); });
}

chessrl_status chessrl_model_from_bytes(const void* bytes, size_t size, chessrl_model** model) {
    const auto read = [&] {
        std::istringstream in(std::string(static_cast<const char*>(bytes), size));
        return Model::read(in);
    };
    return create(model, read, bytes);
}

chessrl_status chessrl_model_describe(const chessrl_model* model, const char** game, const char** architecture) {
    const auto describe = [&] {
        if (game != nullptr) *game = model->model.game.c_str();
        if (architecture != nullptr) *architecture = model->model.architecture.c_str();
    };
    return guarded(describe, model);
}

chessrl_status chessrl_evaluate(const chessrl_model* model, const chessrl_board* board, float* value) {
    return chessrl_evaluate_batch(model, &board, 1, value);
}

chessrl_status chessrl_evaluate_batch(const chessrl_model* model, const chessrl_board* const* boards, size_t count,
                                      float* values) {
    const auto evaluate = [&] {
        AnyPositions positions(model->model.game, count);
        for (const chessrl_board* board : std::span(boards, count)) {
            if (board == nullptr) refuse("a board is NULL");
            positions.add(*board);
        }
        model->network.values(positions, {values, count});
    };
    return guarded(evaluate, model, boards, values);
}

chessrl_status chessrl_evaluate_pieces(const chessrl_model* model, const chessrl_piece* pieces, size_t count, int mover,
                                       float* value) {
    const auto evaluate = [&] {
        BatchEvaluator::Board board{{}, color_of(mover)};
        for (const auto [color, kind, square] : std::span(pieces, count))
            board.pieces.push_back({color_of(color), kind, square});
        *value = model->network.values_of_pieces({&board, 1})[0];
    };
    return guarded(evaluate, model, pieces, value);
}

chessrl_status chessrl_policy(const chessrl_model* model, const chessrl_board* board, float* probabilities,
                              size_t capacity, size_t* count) {
    return guarded([&] { copy_list(model->network.policy(*board), probabilities, capacity, count); }, model, board,
                   probabilities, count);
}

chessrl_status chessrl_evaluator_new(const chessrl_model* model, int depth, chessrl_evaluator** evaluator) {
    return create(evaluator, [&] { return BoardEvaluator(model->model, depth); }, model);
}

chessrl_status chessrl_evaluator_copy(const chessrl_evaluator* evaluator, chessrl_evaluator** copy) {
    return create(copy, [&]() -> BoardEvaluator { return *evaluator; }, evaluator);
}

chessrl_status chessrl_evaluator_clear(chessrl_evaluator* evaluator) {
    return guarded([&] { evaluator->clear(); }, evaluator);
}

chessrl_status chessrl_evaluator_add(chessrl_evaluator* evaluator, int color, int kind, int square) {
    return guarded([&] { evaluator->add({color_of(color), kind, square}); }, evaluator);
}

chessrl_status chessrl_evaluator_remove(chessrl_evaluator* evaluator, int color, int kind, int square) {
    return guarded([&] { evaluator->remove({color_of(color), kind, square}); }, evaluator);
}

chessrl_status chessrl_evaluator_move(chessrl_evaluator* evaluator, int color, int kind, int from, int to) {
    return guarded([&] { evaluator->move({color_of(color), kind, from}, to); }, evaluator);
}

chessrl_status chessrl_evaluator_push(chessrl_evaluator* evaluator) {
    return guarded([&] { evaluator->push(); }, evaluator);
}

chessrl_status chessrl_evaluator_pop(chessrl_evaluator* evaluator) {
    return guarded([&] { evaluator->pop(); }, evaluator);
}

chessrl_status chessrl_evaluator_push_move(chessrl_evaluator* evaluator, int color, int kind, int from, int to) {
    return guarded([&] { evaluator->push_move({color_of(color), kind, from}, to); }, evaluator);
}

chessrl_status chessrl_evaluator_score(chessrl_evaluator* evaluator, int mover, int* score) {
    return guarded([&] { *score = evaluator->score(color_of(mover)); }, evaluator, score);
}

chessrl_status chessrl_searcher_new(const chessrl_model* model, const char* way, int hash_megabytes,
                                    chessrl_searcher** searcher) {
    const auto make = [&] {
        if (hash_megabytes < 1 || hash_megabytes > 16384) refuse("the hash table takes from 1 to 16384 megabytes");
        return AnyAgent(model->model, way != nullptr ? std::string(way) : model->model.plays,
                        {.hash_bytes = static_cast<std::size_t>(hash_megabytes) << 20});
    };
    return create(searcher, make, model);
}

chessrl_status chessrl_searcher_new_game(chessrl_searcher* searcher, uint64_t seed) {
    return guarded([&] { searcher->agent.new_game(seed); }, searcher);
}

chessrl_status chessrl_search(chessrl_searcher* searcher, const chessrl_board* board, const chessrl_limits* limits,
                              chessrl_decision* decision) {
    const auto search = [&] {
        const auto [depth, nodes, milliseconds] = *limits;
        if (depth < 0 || milliseconds < 0 || (depth == 0 && nodes == 0 && milliseconds == 0))
            refuse("a search needs a limit, and none may be negative");
        searcher->signals.stop = false;
        AnyDecision found = searcher->agent.choose(
            *board,
            {.depth = std::min(depth, 1000), .nodes = nodes, .movetime = milliseconds, .signals = &searcher->signals});
        found.line.resize(std::min<std::size_t>(found.line.size(), CHESSRL_MAX_LINE));
        copy_list(found.line, decision->line, CHESSRL_MAX_LINE, &decision->line_length);
        decision->score = found.score;
        decision->mate = is_decisive(found.score) ? moves_to_mate(found.score) : 0;
        decision->depth = found.depth;
        decision->nodes = found.nodes;
    };
    return guarded(search, searcher, board, limits, decision);
}

chessrl_status chessrl_searcher_stop(chessrl_searcher* searcher) {
    return guarded([&] { searcher->signals.stop = true; }, searcher);
}
