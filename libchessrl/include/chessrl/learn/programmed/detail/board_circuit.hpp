#pragma once

#include <chessrl/learn/programmed/detail/circuit.hpp>

namespace chessrl {

/// The two sides of a position that a network scores. After a move, the `waiter` is the one who made it.
enum Side : std::uint8_t { mover, waiter };

constexpr Side operator!(Side side) { return side == mover ? waiter : mover; }
/// A circuit scores for the mover.
constexpr int sign_of(Side side) { return side == mover ? 1 : -1; }

/// A circuit on a game's piece-squares. The mover's side of the board is White's.
class BoardCircuit : public Circuit {
public:
    /// This many points make one logit. It is a power of two, so that equal scores stay equal.
    static constexpr double points_per_logit = 256;

    explicit BoardCircuit(const PieceSquares& encoding) : Circuit(encoding.inputs()), encoding_(encoding) {}

    /// The bit for a piece on a square.
    Signal piece(Side side, int kind, int square) {
        return input((side * encoding_.planes() / 2 + kind) * encoding_.squares() + square);
    }

    /// The model that scores the sum of the branches, in points for the mover, and plays by afterstates.
    Model model(std::vector<Branch> branches) {
        for (Branch& branch : branches) branch.signal *= 1 / points_per_logit;
        const SparseNetwork network(encoding_, compile(branches));
        Model model = network.model(network.parameters());
        model.plays = "afterstate";
        return model;
    }

private:
    PieceSquares encoding_;
};

}  // namespace chessrl
