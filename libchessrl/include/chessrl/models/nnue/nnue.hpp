#pragma once

#include <chessrl/models/architectures.hpp>
#include <chessrl/models/nnue/weights.hpp>

namespace chessrl {

/// An efficiently updatable network (Nasu) in floats. With m the piece-squares in the mover's view and o in the
/// other's:
///
///     units(x) = clamp(x · hidden.weight + hidden.bias, 0, 1)²
///     td's form:  logit = output(units(m), units(o)) + (m - o) · linear.weight + the weighed relations
///                         + related_output(the related units of both views)
///     plain form: logit = output(later layers with clipped ReLUs(units(m), units(o)))
///
/// While it trains, some weights are shared, so that what they have in common is learned once. In `td`'s form, each
/// kind of piece has a row for all its squares. With king buckets, each input has a row for all buckets. The model
/// holds the sums.
class Nnue final : public Network {
public:
    /// Random weights.
    Nnue(const PieceSquares& encoding, const NnueDesign& design, Random random, Backend& backend = cpu_backend());
    /// `td`'s form, without relations.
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
    [[nodiscard]] int score_scale() const override { return design_.plain ? design_.scale : score_per_logit; }
    [[nodiscard]] std::string graph() const override;
    void check_playable(const Parameters& weights) const override;
    /// Only `td`'s form grows. The new units have random weights into them and none out of them.
    [[nodiscard]] std::unique_ptr<Network> doubled(Random random) const override;

private:
    Nnue(const PieceSquares& encoding, NnueDesign design, Backend& backend);
    Nnue(const NnueWeights& weights, Backend& backend);

    void store(const Parameters& weights, Model& model) const override;
    Var forward_with_linear_path(GradGraph& graph, const SparseBatch& boards) const;
    Var forward_plain(GradGraph& graph, const SparseBatch& boards) const;
    Var with_planes(GradGraph& graph, const Parameter& by_square, const Parameter& by_plane) const;
    /// The first layer's weights with the shared ones added in.
    Var hidden_weights(GradGraph& graph) const;

    NnueDesign design_;
    Layer hidden_;
    /// The later layers, and last the output.
    std::vector<Layer> dense_;
    /// With more than one king bucket.
    std::optional<Parameter> shared_;

    // For td's form.
    SparseBatch plane_of_input_;
    Parameter hidden_planes_;
    Parameter linear_;
    Parameter linear_planes_;
    Parameter early_;
    Parameter late_;
    std::optional<Layer> related_;
    Parameter related_output_;
};

/// A model with relations and no related units gains this many, which do not yet change its values. Any other model is
/// returned as it is.
Model with_related_units(const PieceSquares& encoding, const Model& model, std::size_t units, Random random);

/// It makes `td`'s form, with the design's last width as its hidden units, and loads both forms.
Architecture nnue_architecture();

}  // namespace chessrl
