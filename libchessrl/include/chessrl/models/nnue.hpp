#pragma once

#include <chessrl/models/value_network.hpp>

namespace chessrl {

/// The weights of an efficiently updatable network, as its model file holds them.
struct NnueWeights {
    static constexpr std::size_t max_hidden = 2048;

    /// Throws unless the model is such a network for this encoding.
    NnueWeights(const PieceSquares& encoding, const Model& model);

    std::size_t hidden;
    std::vector<float> hidden_weight;
    std::vector<float> hidden_bias;
    std::vector<float> linear_weight;
    std::vector<float> output_weight;
    std::vector<float> output_bias;
    /// For the mover's relations and then the other side's. Empty if the network has none.
    std::vector<float> relations_early;
    std::vector<float> relations_late;
};

/// An efficiently updatable network (Nasu) in floats: one hidden layer of squared clipped ReLUs, applied to each side's
/// view with shared weights, and a linear path from the inputs to the output. A second one may weigh the game's
/// relations, with a weight for the first stage of a game and one for the last.
///
/// While it trains, each plane has one more row of weights, added to those of all its squares. A piece's worth is then
/// learned once and not for each square. The model holds the sums.
class Nnue final : public ValueNetwork {
public:
    static constexpr std::string_view architecture = "nnue";

    struct Design {
        std::size_t hidden;
        /// It has no effect in a game without relations.
        bool relations;
    };

    /// Random weights.
    Nnue(const PieceSquares& encoding, Design design, Random random, Backend& backend = cpu_backend());
    Nnue(const PieceSquares& encoding, std::size_t hidden, Random random, Backend& backend = cpu_backend())
        : Nnue(encoding, Design{hidden, false}, random, backend) {}
    Nnue(const PieceSquares& encoding, const Model& model, Backend& backend = cpu_backend());

    [[nodiscard]] const Parameters& parameters() const override { return parameters_; }
    [[nodiscard]] bool both_views() const override { return true; }
    Var forward(GradGraph& graph, const SparseBatch& boards) const override;
    [[nodiscard]] Model model(const Parameters& parameters) const override;
    void check_playable(const Parameters& parameters) const override;

    [[nodiscard]] Design design() const { return {hidden_.bias.shape.size(), relations_.size > 0}; }
    /// The hidden weights of the single squares.
    [[nodiscard]] const Parameter& square_weights() const { return hidden_.weight; }
    /// Twice the hidden units, with random weights into them and none out of them. See `Trainable::widen`.
    [[nodiscard]] Nnue wider(Random random) const;

private:
    Nnue(const PieceSquares& encoding, Design design, Backend& backend);
    Nnue(const PieceSquares& encoding, const NnueWeights& weights, Backend& backend);

    Var with_planes(GradGraph& graph, const Parameter& by_square, const Parameter& by_plane) const;
    Var weigh(GradGraph& graph, const SparseBatch& boards) const;

    PieceSquares encoding_;
    Relations relations_;
    SparseBatch plane_of_input_;
    Parameters parameters_;
    Layer hidden_;
    Parameter hidden_planes_;
    Parameter linear_;
    Parameter linear_planes_;
    Layer output_;
    Parameter early_;
    Parameter late_;
};

}  // namespace chessrl
