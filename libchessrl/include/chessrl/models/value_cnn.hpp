#pragma once

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/models/model.hpp>
#include <chessrl/models/piece_planes.hpp>

namespace chessrl {

/// 3 x 3 convolutions with ReLUs, average pooling, and one hidden layer, for the logit of White's chance to win.
class ValueCnn {
public:
    static constexpr std::string_view architecture = "value-cnn";
    static constexpr int max_width = 1024;

    /// Random weights. `channels` are the outputs of each convolution.
    ValueCnn(const PiecePlanes& encoding, std::span<const int> channels, int hidden, Random random,
             Backend& backend = cpu_backend());
    ValueCnn(const PiecePlanes& encoding, const Model& model, Backend& backend = cpu_backend());

    /// These throw unless the model is such a network.
    static std::vector<int> channels_of(const Model& model);
    static int hidden_of(const Model& model);

    /// The weights that it was made or loaded with.
    [[nodiscard]] const Parameters& parameters() const { return parameters_; }
    [[nodiscard]] Model model(const Parameters& parameters) const;
    /// The movers' logits [boards, 1], from the parameters that `graph` was reset to.
    Var forward(GradGraph& graph, const PiecePlaneBatch& batch) const;

private:
    struct Filter {
        Parameter weight;
        Parameter bias;
    };

    ValueCnn(const PiecePlanes& encoding, std::span<const int> channels, int hidden, Backend& backend);
    std::vector<Filter> add_filters(std::span<const int> channels);

    PiecePlanes encoding_;
    Parameters parameters_;
    std::vector<Filter> filters_;
    Layer hidden_;
    Layer output_;
};

}  // namespace chessrl
