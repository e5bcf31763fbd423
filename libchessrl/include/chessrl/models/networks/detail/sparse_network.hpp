#pragma once

#include <chessrl/models/detail/architectures.hpp>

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
class SparseNetwork final : public Network {
public:
    static constexpr std::string_view name = "sparse-relu";
    static constexpr std::size_t max_layers = 999;

    struct Counts {
        /// The inputs, then each layer.
        std::vector<std::size_t> layer_sizes;
        std::size_t nonzero_weights = 0;
        std::size_t nonzero_biases = 0;
        /// The weights and biases that dense layers of these sizes would have.
        std::size_t dense_equivalent = 0;
    };

    SparseNetwork(const PieceSquares& encoding, std::vector<SparseLayer> layers, Backend& backend = cpu_backend());
    SparseNetwork(const PieceSquares& encoding, const Model& model, Backend& backend = cpu_backend());

    Heads forward(GradGraph& graph, const InputBatch& batch, const HeadRequest& request) const override;
    [[nodiscard]] std::string graph() const override;

    /// With the weights that it was made or loaded with.
    [[nodiscard]] const std::vector<SparseLayer>& layers() const { return layers_; }
    [[nodiscard]] Counts counts() const;

private:
    struct Stage {
        SparsePattern pattern;
        Parameter weights;
        Parameter biases;
    };

    void store(const Parameters& weights, Model& model) const override;
    /// The logits [1, rows].
    Var run(GradGraph& graph, const SparseBatch& boards) const;

    std::vector<SparseLayer> layers_;
    std::vector<Stage> stages_;
};

Architecture sparse_relu_architecture();

}  // namespace chessrl
