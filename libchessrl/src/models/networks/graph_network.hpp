#pragma once

#include <chessrl/models/network.hpp>

#include "models/networks/graph_description.hpp"

namespace chessrl {

/// The network of a layer graph. graph_layout.cpp gives its layers their shapes and weights, and graph_network.cpp runs
/// them.
class GraphNetwork final : public Network {
public:
    static constexpr std::string_view name = "graph";
    static constexpr std::size_t max_parameters = 1'500'000'000;
    static constexpr std::size_t max_width = 65536;

    /// With the weights of `model`, or if that is null with random ones. The models of the architecture `graph` hold
    /// the description, and those of any other are left to imply it.
    GraphNetwork(std::string_view architecture, const GameEncodings& game, std::string_view description,
                 const Model* model, Random random, Backend& backend)
        : GraphNetwork(architecture, game, GraphDescription(description), model, random, backend) {
        if (architecture == name) stored_description_ = description;
    }

    [[nodiscard]] bool has_policy() const override { return has_policy_; }
    Heads forward(GradGraph& graph, const InputBatch& batch, const HeadRequest& request) const override;
    [[nodiscard]] std::unique_ptr<Network> folded() const override;
    [[nodiscard]] std::string graph() const override { return description_.spelled_out(); }
    [[nodiscard]] const Layer* incremental_layer() const override { return incremental_ ? &*incremental_ : nullptr; }

private:
    /// What the network knows of a layer beyond its description.
    struct Node {
        /// Of one position's output: [width] or [ranks, files, channels].
        Shape shape;
        /// Whether it gives such a vector for each move, and not for each position.
        bool is_per_move = false;
        /// Its tensors, in the order in which graph_layout.cpp adds them.
        std::vector<Parameter> weights;
        /// Where a batch normalisation keeps its moments among the statistics.
        std::optional<Parameter> moments;
        /// Whether the value head depends on it.
        bool feeds_value = false;
    };

    class Layout;
    class Pass;

    GraphNetwork(std::string_view architecture, const GameEncodings& game, GraphDescription description,
                 const Model* model, Random random, Backend& backend);

    void store(const Parameters& weights, Model& model) const override;

    GraphDescription description_;
    std::string stored_description_;
    std::vector<Node> nodes_;
    std::optional<Layer> incremental_;
    bool has_policy_;
    bool is_folded_ = false;
};

}  // namespace chessrl
