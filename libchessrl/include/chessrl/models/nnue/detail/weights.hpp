#pragma once

#include <chessrl/models/detail/model.hpp>
#include <chessrl/models/nnue/detail/features.hpp>

namespace chessrl {

/// As flags and model files name each `UnitActivation`.
inline constexpr std::array<const char*, 3> activation_names{"screlu", "crelu", "pairwise"};
inline const char* name_of(UnitActivation activation) {
    return activation_names.at(static_cast<std::size_t>(activation));
}
/// Throws, naming the choices, if there is none of this name.
UnitActivation parse_activation(std::string_view name);

/// The shape of an efficiently updatable network: one first layer, and parts that combine freely. `td` has the linear
/// path and the relations. A *plain* network, as most engines use, has neither.
struct NnueDesign {
    static constexpr std::size_t max_hidden = 4096;
    static constexpr int max_layer_width = 256;
    static constexpr std::size_t max_layers = 4;
    static constexpr int max_related_units = 256;
    static constexpr int max_mixing_units = 256;

    /// The units of the first layer, for each side's view.
    std::size_t hidden = 0;
    /// Whether the output also weighs the game's relations. It has no effect in a game without any.
    bool relations = false;
    /// Whether a path leads straight from the pieces to the output.
    bool linear_path = true;
    /// Only with relations: the units, for each side's view, of a layer that reads them and the finer ones.
    std::size_t related_units = 0;
    KingBuckets king_buckets{};
    std::size_t output_buckets = 1;
    /// The widths of small layers between the first and the output.
    std::vector<int> layers{};
    /// Only with relations: whether the output also looks up the game's patterns. It has no effect in a game without
    /// any.
    bool patterns = false;
    /// Only with relations, and if it `picks_scales`: the units of a layer that reads the first layer's units and the
    /// related ones.
    std::size_t mixing_units = 0;
    /// Of the first layer, and of the later ones, which cannot be pairwise.
    UnitActivation activation = UnitActivation::screlu;
    UnitActivation layer_activation = UnitActivation::crelu;

    // The next three apply unless it `picks_scales`.

    /// In integers, the first layer's weights are multiplied by `qa`, and the output's by `qb`.
    int qa = 255;
    int qb = 64;
    /// The score of a logit of 1.
    int scale = 400;

    /// If not zero, the output also looks up the board's `Tuples`, with a weight for each of so many phases.
    std::size_t tuple_phases = 0;

    [[nodiscard]] bool is_plain() const { return !linear_path && !relations && tuple_phases == 0; }
    /// Whether the scales of its integers follow from its weights, which loses less in rounding. That holds for a
    /// linear path with squared units, no buckets and no later layers, as `td` starts with.
    [[nodiscard]] bool picks_scales() const {
        return can_double() && king_buckets.empty() && activation == UnitActivation::screlu;
    }
    /// Whether `Network::doubled` can widen it during a run.
    [[nodiscard]] bool can_double() const {
        return linear_path && output_buckets == 1 && layers.empty() && !is_pairwise();
    }
    [[nodiscard]] bool is_pairwise() const { return activation == UnitActivation::pairwise; }
    /// The numbers that the first layer gives for each view.
    [[nodiscard]] std::size_t view_outputs() const { return is_pairwise() ? hidden / 2 : hidden; }
    /// What its integers score for a logit of 1.
    [[nodiscard]] int score_scale() const;

    /// Checks the design, and takes out the relations and the patterns if the game has none.
    [[nodiscard]] NnueDesign for_game(const PieceSquares& encoding) const;
    /// The design of an `nnue` model, from its metadata and the shapes of its tensors.
    static NnueDesign of(const Model& model);
    /// Throws if a size is out of range.
    void check() const;
    [[nodiscard]] std::size_t mixing_inputs() const { return 2 * (hidden + related_units); }
    /// The inputs and outputs, for one bucket, of each layer after the first. The last gives the single output.
    [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> dense_sizes() const;
    /// The name in a model file of the layer with this index among those.
    [[nodiscard]] std::string dense_name(std::size_t index) const;

    bool operator==(const NnueDesign&) const = default;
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
    NnueWeights(const PieceSquares& encoding, const NnueDesign& wanted);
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
    /// Empty without a linear path.
    std::vector<float> linear_weight;
    /// For the mover's relations and then the other side's. Empty if the network has none.
    std::vector<float> relations_early;
    std::vector<float> relations_late;
    /// The related units, which read the viewer's relations and then its opponent's, and their output weights.
    Dense related;
    std::vector<float> related_output;
    /// [patterns, 2]: the early and the late worth of each pattern, for the side that has it.
    std::vector<float> pattern_weight;
    /// The mixing units, which read the first layer's units and then the related ones, and their output weights.
    Dense mixing;
    std::vector<float> mixing_output;
    /// [the entries of the tuples' tables, phases].
    std::vector<float> tuple_weight;
};

/// The design of a model, if it is an `nnue`.
std::optional<NnueDesign> nnue_design_of(const Model& model);
/// The same network with scores of `score_per_logit` times its logit, as every other kind of model has. Nothing that
/// follows can then depend on its `scale`.
Model with_logit_scores(Model model);

}  // namespace chessrl
