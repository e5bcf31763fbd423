#include <benchmark/benchmark.h>
#include <chessrl.h>

#include <chessrl/models/board_evaluator.hpp>
#include <chessrl/models/detail/batch_evaluator.hpp>

namespace chessrl {
namespace {

constexpr const char* busy_position = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w - - 0 1";

/// A move as an engine with its own board would report it.
struct Change {
    Placed piece;
    int to;
    std::optional<Placed> taken;
};

std::vector<Change> busy_changes() {
    const GameState<Chess> game(chess::parse_fen(busy_position));
    std::vector<Change> changes;
    for (const chess::Move move : game.legal_moves()) {
        changes.push_back({{white, game.position().kind_at(move.from()), move.from()}, move.to(), {}});
        if (game.position().is_capture(move))
            changes.back().taken = {black, game.position().kind_at(move.to()), move.to()};
    }
    return changes;
}

void board_evaluations(benchmark::State& state) {
    const std::vector<Change> changes = busy_changes();
    BoardEvaluator evaluator(default_model());
    for (const Placed piece : AnyGame("chess", busy_position)->pieces()) evaluator.add(piece);
    while (state.KeepRunningBatch(std::ssize(changes))) {
        for (const auto& [piece, to, taken] : changes) {
            evaluator.push_move(piece, to);
            if (taken) evaluator.remove(*taken);
            benchmark::DoNotOptimize(evaluator.score(black));
            evaluator.pop();
        }
    }
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(board_evaluations);

void c_evaluations(benchmark::State& state) {
    const std::vector<Change> changes = busy_changes();
    chessrl_model* model = nullptr;
    chessrl_evaluator* evaluator = nullptr;
    int failures = chessrl_model_load(nullptr, &model);
    failures |= chessrl_evaluator_new(model, BoardEvaluator::default_depth, &evaluator);
    for (const auto [color, kind, square] : AnyGame("chess", busy_position)->pieces())
        failures |= chessrl_evaluator_add(evaluator, color, kind, square);
    while (state.KeepRunningBatch(std::ssize(changes))) {
        for (const auto& [piece, to, taken] : changes) {
            int score = 0;
            failures |= chessrl_evaluator_push_move(evaluator, piece.color, piece.kind, piece.square, to);
            if (taken) failures |= chessrl_evaluator_remove(evaluator, taken->color, taken->kind, taken->square);
            failures |= chessrl_evaluator_score(evaluator, CHESSRL_BLACK, &score);
            failures |= chessrl_evaluator_pop(evaluator);
        }
    }
    if (failures != 0) state.SkipWithError(chessrl_last_error());
    state.SetItemsProcessed(state.iterations());
    chessrl_evaluator_free(evaluator);
    chessrl_model_free(model);
}
BENCHMARK(c_evaluations);

/// The position's children, twenty times over, which embedding.py evaluates too.
void batched_evaluations(benchmark::State& state) {
    AnyGame game("chess", busy_position);
    AnyPositions positions("chess");
    for (int round = 0; round < 20; ++round) {
        for (const std::string& move : game->legal_moves()) {
            game->play(move);
            positions.add(game);
            game->undo();
        }
    }
    const BatchEvaluator network(default_model());
    std::vector<float> values(positions.size());
    while (state.KeepRunningBatch(std::ssize(values))) network.values(positions, values);
    state.SetItemsProcessed(state.iterations());
}
BENCHMARK(batched_evaluations);

}  // namespace
}  // namespace chessrl
