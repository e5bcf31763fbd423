#pragma once

#include <chessrl/models/detail/architectures.hpp>
#include <chessrl/models/nnue/detail/weights.hpp>

namespace chessrl {

/// An efficiently updatable network (Nasu) in floats. With m the piece-squares in the mover's view and o in the
/// other's:
///
///     units(x) = activation(x · hidden.weight + hidden.bias)
///     logit    = output(any later layers(units(m), units(o)))
///                + (m - o) · linear.weight                                      with a linear path
///                + the weighed relations + related_output(the related units)    with those
///                + the weighed patterns                                         with those
///                + the entries of the tuples in m                               with those
///                + mixing_output(mixing(units(m), units(o), the related units)) with mixing units
///
/// While it trains, some weights are shared, so that what they have in common is learned once. With a linear path, each
/// kind of piece has a row for all its squares. With king buckets, each input has a row for all buckets. The model
/// holds the sums.
class Nnue final : public Network {
public:
    /// Random weights.
    Nnue(const PieceSquares& encoding, const NnueDesign& design, Random random, Backend& backend = cpu_backend());
    /// With a linear path, and no other part.
    Nnue(const PieceSquares& encoding, std::size_t hidden, Random random, Backend& backend = cpu_backend())
        : Nnue(encoding, NnueDesign{hidden}, random, backend) {}
    Nnue(const PieceSquares& encoding, const Model& model, Backend& backend = cpu_backend());

    [[nodiscard]] const NnueDesign& design() const { return design_; }

    /// Appends a position's two rows of input, the mover's view first.
    template <Game G>
    void add_board(const typename G::Position& position, SparseBatch& boards) const {
        for (const Color viewer : {G::side_to_move(position), !G::side_to_move(position)}) {
            PieceSquares::add<G>(position, viewer, boards);
            boards.end_row();
        }
    }
    /// The logits [positions, 1] of such rows, from the parameters that `graph` was reset to.
    Var forward(GradGraph& graph, const SparseBatch& boards) const;

    Heads forward(GradGraph& graph, const InputBatch& batch, const HeadRequest& request) const override {
        return value_heads(forward(graph, batch.sparse), request);
    }
    [[nodiscard]] int score_scale() const override { return design_.score_scale(); }
    [[nodiscard]] std::string graph() const override;
    void check_playable(const Parameters& weights) const override;
    /// The new units have random weights into them and none out of them.
    [[nodiscard]] std::unique_ptr<Network> doubled(Random random) const override;

private:
    Nnue(const PieceSquares& encoding, const NnueDesign& design, Backend& backend);
    Nnue(const NnueWeights& weights, Backend& backend);

    void store(const Parameters& weights, Model& model) const override;
    /// What the first layer and those after it add to the logits. Unless they run as one op, it sets `units` to the
    /// first layer's.
    Var layered_part(GradGraph& graph, const SparseBatch& boards, Var& units) const;
    /// The same for all that reads relations or patterns, with the related units.
    Var with_relations(const Var& logits, const SparseBatch& boards, Var& units) const;
    Var mixing_part(const Layer& mixing, const Var& first_units, const Var& related_units) const;
    Var linear_part(GradGraph& graph, const SparseBatch& boards) const;
    Var with_planes(GradGraph& graph, const Parameter& by_square, const Parameter& by_plane) const;
    /// The first layer's weights with the shared ones added in.
    Var hidden_weights(GradGraph& graph) const;

    NnueDesign design_;
    Layer hidden_;
    /// The later layers, and last the output.
    std::vector<Layer> dense_;
    /// With more than one king bucket.
    std::optional<Parameter> shared_;

    // With a linear path.
    SparseBatch plane_of_input_;
    Parameter hidden_planes_;
    Parameter linear_;
    Parameter linear_planes_;

    Parameter tuples_;

    // With relations.
    Parameter early_;
    Parameter late_;
    std::optional<Layer> related_;
    Parameter related_output_;
    Parameter patterns_;

    // With mixing units. The weights from the related units lie apart, so that the first layer can double.
    std::optional<Layer> mixing_;
    Parameter mixing_related_;
    Parameter mixing_output_;
};

/// The design of a network, or null if it is not an `Nnue`.
const NnueDesign* nnue_design_of(const Network& network);

/// An `nnue` model gains the tuples, the related units, the patterns and the mixing units of `wanted`, where it has
/// none and could have them. They do not yet change its values. Any other model is returned as it is.
Model with_parts(const PieceSquares& encoding, const Model& model, const NetworkDesign& wanted, Random random);

/// It makes a network with a linear path, whose hidden units are the design's last width. It loads any.
Architecture nnue_architecture();

}  // namespace chessrl
