// Scores a position with the bundled model, and searches it. This needs only chessrl::engine.
// Usage: example_01_evaluate [FEN]

#include <chessrl/search/searchers.hpp>

int main(int argc, char** argv) try {
    using namespace chessrl;
    const GameState<Chess> game(argc > 1 ? chess::parse_fen(argv[1]) : Chess::start());
    const chess::Position& position = game.position();

    NnueEvaluator<Chess> evaluator(default_model());
    evaluator.reset(position);
    fmt::print("static score {}\n", evaluator.evaluate(position));

    // A search of your own would push and pop like this.
    for (const chess::Move move : game.legal_moves()) {
        evaluator.push(position, move);
        fmt::print("{}:{} ", chess::to_san(position, move), -evaluator.evaluate(position.after(move)));
        evaluator.pop();
    }

    if (game.outcome().over()) return 0;
    const auto searcher = model_searchers<Chess>(default_model())({});
    const Decision<Chess> decision = searcher->choose({game, {.depth = 10}});
    fmt::print("\nbest move {}, score {}\n", chess::to_san(position, decision.best()), decision.score);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
