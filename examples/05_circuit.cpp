// Writes a draughts network with no training: count the pieces, and keep a guard on the back rank.

#include <chessrl/chessrl.hpp>

int main() try {
    using namespace chessrl;
    using namespace draughts;
    BoardCircuit circuit(PieceSquares::of<Draughts>());

    Signal material;
    for (int square = 0; square < Draughts::squares; ++square) {
        for (const Kind kind : {man, king}) {
            material += piece_values[kind] * (circuit.piece(mover, kind, square) - circuit.piece(waiter, kind, square));
        }
    }
    // The network scores for the side to move, so the player's own pieces are the waiter's.
    const Signal guarded =
        any_of({circuit.piece(waiter, man, square_at(1, 7)), circuit.piece(waiter, man, square_at(5, 7))});
    const Model model = circuit.model({{material - 30 * guarded}});

    const MatchResult result = match<Draughts>(AfterstatePlayer(model), RandomPlayer{}, {.pairs = 200});
    fmt::print("against random: {}\n", result);
    return result.score() > 0.5 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
