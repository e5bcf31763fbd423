#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/settings.hpp>
#include <chessrl/models/detail/architectures.hpp>
#include <chessrl/models/nnue/detail/weights.hpp>

#include <algorithm>

namespace chessrl {
namespace {

constexpr const char* king_buckets_key = "king_buckets";
constexpr std::array<std::pair<const char*, int NnueDesign::*>, 3> integer_scales{
    {{"qa", &NnueDesign::qa}, {"qb", &NnueDesign::qb}, {"scale", &NnueDesign::scale}}};
/// A model has these keys only where it differs from the default.
constexpr std::array<std::pair<const char*, UnitActivation NnueDesign::*>, 2> activation_keys{
    {{"activation", &NnueDesign::activation}, {"layer_activation", &NnueDesign::layer_activation}}};

/// Calls `visit(name, shape, values)` for each tensor that the design has.
void for_each_nnue_tensor(auto& weights, const auto& visit) {
    const NnueDesign& design = weights.design;
    const std::size_t inputs = weights.encoding.inputs();
    visit("hidden.weight", Shape{design.king_buckets.count() * inputs, design.hidden}, weights.hidden_weight);
    visit("hidden.bias", Shape{design.hidden}, weights.hidden_bias);
    for (std::size_t index = 0; const auto& [from, to] : design.dense_sizes()) {
        visit(design.dense_name(index) + ".weight", Shape{from, design.output_buckets * to},
              weights.dense[index].weight);
        visit(design.dense_name(index) + ".bias", Shape{design.output_buckets * to}, weights.dense[index].bias);
        ++index;
    }
    if (design.linear_path) visit("linear.weight", Shape{inputs, 1}, weights.linear_weight);
    if (design.tuple_phases > 0)
        visit("tuples.weight", Shape{weights.encoding.tuples().entries(), design.tuple_phases}, weights.tuple_weight);
    if (!design.relations) return;
    if (design.mixing_units > 0) {
        visit("mixing.weight", Shape{design.mixing_inputs(), design.mixing_units}, weights.mixing.weight);
        visit("mixing.bias", Shape{design.mixing_units}, weights.mixing.bias);
        visit("mixing_output.weight", Shape{design.mixing_units, 1}, weights.mixing_output);
    }
    if (design.patterns)
        visit("patterns.weight", Shape{weights.encoding.relations().patterns, 2}, weights.pattern_weight);
    const Shape counts{2 * weights.encoding.relations().size, 1};
    visit("relations.early", counts, weights.relations_early);
    visit("relations.late", counts, weights.relations_late);
    const std::size_t units = design.related_units;
    if (units == 0) return;
    visit("related.weight", Shape{2 * weights.encoding.relations().full_size, related_sets * units},
          weights.related.weight);
    visit("related.bias", Shape{related_sets * units}, weights.related.bias);
    visit("related_output.weight", Shape{2 * units, 1}, weights.related_output);
}

}  // namespace

UnitActivation parse_activation(std::string_view name) {
    std::string chosen;
    Setting("the activation", chosen, {activation_names.begin(), activation_names.end()}, "").assign(name);
    return static_cast<UnitActivation>(std::ranges::find(activation_names, chosen) - activation_names.begin());
}

NnueDesign NnueDesign::of(const Model& model) {
    if (model.architecture != NnueWeights::architecture)
        fail("the model's architecture is {}, not nnue", quote(model.architecture));
    const TensorFile& file = model.file;
    NnueDesign design{.hidden = static_cast<std::size_t>(stored_width(model, "hidden", max_hidden)),
                      .relations = file.tensors.contains("relations.early") || file.tensors.contains("relations.late"),
                      .linear_path = file.tensors.contains("linear.weight")};
    if (file.tensors.contains("related.weight"))
        design.related_units = stored_width(model, "related", related_sets * max_related_units) / related_sets;
    design.patterns = file.tensors.contains("patterns.weight");
    if (file.tensors.contains("mixing.weight")) design.mixing_units = stored_width(model, "mixing", max_mixing_units);
    design.tuple_phases = stored_tuple_phases(model);
    if (file.metadata.contains(king_buckets_key)) design.king_buckets = KingBuckets::parse(file.text(king_buckets_key));
    for (const auto& [key, field] : activation_keys) {
        if (file.metadata.contains(key)) design.*field = parse_activation(file.text(key));
    }
    const int buckets = stored_width(model, "output", max_output_buckets);
    design.output_buckets = buckets;
    for (int layer = 1; file.tensors.contains(fmt::format("layer{}.weight", layer)); ++layer)
        design.layers.push_back(stored_width(model, fmt::format("layer{}", layer), buckets * max_layer_width) /
                                buckets);
    if (!design.picks_scales()) {
        for (const auto& [key, field] : integer_scales)
            design.*field = static_cast<int>(std::min<std::uint64_t>(file.count(key), INT32_MAX));
    }
    design.check();
    return design;
}

int NnueDesign::score_scale() const { return picks_scales() ? score_per_logit : scale; }

NnueDesign NnueDesign::for_game(const PieceSquares& encoding) const {
    check();
    king_buckets.check_game(encoding);
    NnueDesign design = *this;
    design.relations = relations && encoding.relations().size > 0;
    if (!design.relations) design.related_units = design.mixing_units = 0;
    design.patterns = patterns && encoding.relations().patterns > 0;
    if (encoding.tuples().size() == 0) design.tuple_phases = 0;
    return design;
}

void NnueDesign::check() const {
    if (hidden < 1 || hidden > max_hidden) fail("an nnue has from 1 to {} hidden units, not {}", max_hidden, hidden);
    if (is_pairwise() && hidden % 32 != 0) fail("pairwise products need a multiple of 32 hidden units, not {}", hidden);
    if (layer_activation == UnitActivation::pairwise) fail("only the first layer can have pairwise products");
    if (layer_activation != NnueDesign().layer_activation && layers.empty())
        fail("layer_activation applies only to a network with later layers");
    if (related_units > (relations ? max_related_units : 0))
        fail("an nnue has up to {} related units, and only with relations", max_related_units);
    if (tuple_phases == 1 || tuple_phases > Tuples::max_phases)
        fail("tuples need from 2 to {} phases, not {}", Tuples::max_phases, tuple_phases);
    if (tuple_phases > 0 && !king_buckets.empty()) fail("an nnue cannot have both tuples and king buckets");
    if (patterns && !relations) fail("an nnue has patterns only with relations");
    if (mixing_units > (relations && picks_scales() ? max_mixing_units : 0))
        fail(
            "an nnue has up to {} mixing units, and only with relations, a linear path, screlu, and no buckets or "
            "later layers",
            max_mixing_units);
    if (output_buckets < 1 || output_buckets > max_output_buckets)
        fail("an nnue has from 1 to {} output buckets, not {}", max_output_buckets, output_buckets);
    if (layers.size() > max_layers ||
        std::ranges::any_of(layers, [](int width) { return width < 1 || width > max_layer_width; }))
        fail("an nnue has at most {} later layers, of 1 to {} units", max_layers, max_layer_width);
    for (const auto& [key, field] : integer_scales) {
        if (this->*field < 1 || this->*field > 16384) fail("{} must be from 1 to 16384, not {}", key, this->*field);
    }
    if (!layers.empty() && (qa < 64 || qa > 255)) fail("with later layers, qa must be from 64 to 255, not {}", qa);
}

std::vector<std::pair<std::size_t, std::size_t>> NnueDesign::dense_sizes() const {
    std::vector<std::pair<std::size_t, std::size_t>> sizes;
    std::size_t inputs = 2 * view_outputs();
    for (const std::size_t width : layers) sizes.emplace_back(std::exchange(inputs, width), width);
    sizes.emplace_back(inputs, 1);
    return sizes;
}

std::string NnueDesign::dense_name(std::size_t index) const {
    return index < layers.size() ? fmt::format("layer{}", index + 1) : "output";
}

NnueWeights::NnueWeights(const PieceSquares& encoding, const NnueDesign& wanted)
    : encoding(encoding), design(wanted.for_game(encoding)), dense(design.layers.size() + 1) {
    for_each_nnue_tensor(*this, [](const std::string& /*name*/, const Shape& shape, std::vector<float>& values) {
        values.resize(shape.size());
    });
}

NnueWeights::NnueWeights(const PieceSquares& encoding, const Model& model)
    : encoding(encoding), design(NnueDesign::of(model)), dense(design.layers.size() + 1) {
    model.expect(encoding.game(), PieceSquares::name);
    design.king_buckets.check_game(encoding);
    if (design.relations && encoding.relations().size == 0)
        fail("the model weighs relations, and this program has no code that counts those of {}", encoding.game());
    if (design.tuple_phases > 0) check_same_board(encoding, model);
    if (design.patterns && encoding.relations().patterns == 0)
        fail("the model weighs patterns, and {} has none", encoding.game());
    for_each_nnue_tensor(*this, [&](const std::string& name, const Shape& shape, std::vector<float>& values) {
        values = model.file.get<float>(name, shape);
    });
}

Model NnueWeights::model() const {
    Model model = empty_model(encoding, PieceSquares::name, std::string(architecture), "alphabeta");
    for_each_nnue_tensor(*this, [&](const std::string& name, const Shape& shape, const std::vector<float>& values) {
        model.file.add<float>(name, shape, values);
    });
    if (design.picks_scales()) return model;
    for (const auto& [key, field] : integer_scales) model.file.metadata[key] = std::to_string(design.*field);
    for (const auto& [key, field] : activation_keys) {
        if (design.*field != NnueDesign().*field) model.file.metadata[key] = name_of(design.*field);
    }
    if (!design.king_buckets.empty()) model.file.metadata[king_buckets_key] = design.king_buckets.text();
    return model;
}

std::optional<NnueDesign> nnue_design_of(const Model& model) {
    return model.architecture == NnueWeights::architecture ? std::optional(NnueDesign::of(model)) : std::nullopt;
}

Model with_logit_scores(Model model) {
    if (const auto design = nnue_design_of(model); design && !design->picks_scales())
        model.file.metadata["scale"] = std::to_string(score_per_logit);
    return model;
}

}  // namespace chessrl
