#pragma once

#include <chessrl/models/model.hpp>
#include <chessrl/models/nnue/features.hpp>

namespace chessrl {

/// The shape of an efficiently updatable network. It has one of two forms: `td`'s, with a linear path and perhaps
/// relations, or the plain one that most engines use, which may have buckets and later layers.
struct NnueDesign {
    static constexpr std::size_t max_hidden = 4096;
    static constexpr int max_layer_width = 256;
    static constexpr std::size_t max_layers = 4;
    static constexpr int max_related_units = 256;

    /// The units of the first layer, for each side's view.
    std::size_t hidden = 0;
    /// Only for `td`'s form. It has no effect in a game without relations.
    bool relations = false;
    bool plain = false;
    /// Only with relations: the units, for each side's view, of a layer that reads them and the finer ones.
    std::size_t related_units = 0;

    // The rest is only for the plain form.
    KingBuckets king_buckets{};
    std::size_t output_buckets = 1;
    /// The widths of small layers between the first and the output.
    std::vector<int> layers{};
    /// In integers, the first layer's weights are multiplied by `qa`, and the output's by `qb`.
    int qa = 255;
    int qb = 64;
    /// The score of an output of 1.
    int scale = 400;

    /// The design of an `nnue` model, from its metadata and the shapes of its tensors.
    static NnueDesign of(const Model& model);
    /// Throws if a size is out of range, or a field does not apply to the form.
    void check() const;
    /// The inputs and outputs, for one bucket, of each layer after the first. The last gives the single output.
    [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> dense_sizes() const;
    /// The name in a model file of the layer with this index among those.
    [[nodiscard]] std::string dense_name(std::size_t index) const;
};

/// The weights of such a network in floats, as its model file holds them. docs/model-file.md has the formulas.
struct NnueWeights {
    static constexpr std::string_view architecture = "nnue";

    struct Dense {
        /// [inputs, output buckets * outputs].
        std::vector<float> weight;
        std::vector<float> bias;
    };

    /// All zero.
    NnueWeights(const PieceSquares& encoding, NnueDesign design);
    /// Throws unless the model is such a network for this encoding.
    NnueWeights(const PieceSquares& encoding, const Model& model);

    [[nodiscard]] Model model() const;

    PieceSquares encoding;
    NnueDesign design;
    /// [king buckets * inputs, hidden].
    std::vector<float> hidden_weight;
    std::vector<float> hidden_bias;
    /// The later layers, and last the output. The first of them reads the mover's units and then the other side's.
    std::vector<Dense> dense;
    /// Empty in the plain form.
    std::vector<float> linear_weight;
    /// For the mover's relations and then the other side's. Empty if the network has none.
    std::vector<float> relations_early;
    std::vector<float> relations_late;
    /// The related units, which read the viewer's relations and then its opponent's, and their output weights.
    Dense related;
    std::vector<float> related_output;
};

bool is_plain_nnue(const Model& model);
/// A plain network's scores are `scale` times its logit. This is the same network with scores of `score_per_logit`
/// times it, as every other model has, so that nothing that follows can depend on the scale.
Model with_logit_scores(Model model);

}  // namespace chessrl
