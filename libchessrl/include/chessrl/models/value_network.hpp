#pragma once

#include <chessrl/autodiff/ops.hpp>
#include <chessrl/models/model.hpp>
#include <chessrl/models/piece_squares.hpp>

namespace chessrl {

/// A search's score is this many times the logit of the mover's expected result.
inline constexpr int score_per_logit = 200;

/// A trainable network from piece-squares to the logit of the mover's expected result.
class ValueNetwork {
public:
    virtual ~ValueNetwork() = default;

    /// The weights that it was made or loaded with.
    [[nodiscard]] virtual const Parameters& parameters() const = 0;
    /// Whether each position takes two rows of input, the mover's view first, or only that one.
    [[nodiscard]] virtual bool both_views() const = 0;
    /// Logits [positions, 1], from the parameters that `graph` was reset to.
    virtual Var forward(GradGraph& graph, const SparseBatch& boards) const = 0;
    /// The model of this network with other values for its parameters.
    [[nodiscard]] virtual Model model(const Parameters& parameters) const = 0;

    /// Throws if the model of these finite weights could not be played. It is cheap enough for every step.
    virtual void check_playable(const Parameters& /*parameters*/) const {}

    /// Appends a position's rows of input.
    template <Game G>
    void add_board(const typename G::Position& position, SparseBatch& boards) const {
        for (const Color viewer : {G::side_to_move(position), !G::side_to_move(position)}) {
            PieceSquares::add<G>(position, viewer, boards);
            boards.end_row();
            if (!both_views()) break;
        }
    }
};

/// The network in a model of any architecture that gives a value from piece-squares.
std::unique_ptr<ValueNetwork> load_value_network(const Model& model, const PieceSquares& encoding,
                                                 Backend& backend = cpu_backend());

}  // namespace chessrl
