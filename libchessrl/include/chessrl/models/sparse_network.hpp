#pragma once

#include <chessrl/models/value_network.hpp>

namespace chessrl {

/// One affine layer in compressed rows: neuron i has the weights [offsets[i], offsets[i + 1]) on those `columns`.
struct SparseLayer {
    std::vector<std::uint32_t> offsets{0};
    std::vector<std::uint32_t> columns{};
    std::vector<float> weights{};
    std::vector<float> biases{};
};

/// Sparse affine layers with a ReLU after each but the last, from the mover's piece-squares to one logit.
/// Training changes its weights and never where they are.
class SparseNetwork final : public ValueNetwork {
public:
    static constexpr std::string_view architecture = "sparse-relu";
    static constexpr std::size_t max_layers = 999;

    struct Statistics {
        /// The inputs, then each layer.
        std::vector<std::size_t> layer_sizes;
        std::size_t nonzero_weights = 0;
        std::size_t nonzero_biases = 0;
        /// The weights and biases that dense layers of these sizes would have.
        std::size_t dense_equivalent = 0;
    };

    SparseNetwork(const PieceSquares& encoding, std::vector<SparseLayer> layers, Backend& backend = cpu_backend());
    SparseNetwork(const PieceSquares& encoding, const Model& model, Backend& backend = cpu_backend());

    [[nodiscard]] const Parameters& parameters() const override { return parameters_; }
    [[nodiscard]] bool both_views() const override { return false; }
    Var forward(GradGraph& graph, const SparseBatch& boards) const override;
    [[nodiscard]] Model model(const Parameters& parameters) const override;

    /// With the weights that it was made or loaded with.
    [[nodiscard]] const std::vector<SparseLayer>& layers() const { return layers_; }
    [[nodiscard]] Statistics statistics() const;

private:
    struct Stage {
        SparsePattern pattern;
        Parameter weights;
        Parameter biases;
    };

    PieceSquares encoding_;
    std::vector<SparseLayer> layers_;
    Parameters parameters_;
    std::vector<Stage> stages_;
};

}  // namespace chessrl
