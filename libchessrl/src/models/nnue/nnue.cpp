#include <chessrl/models/nnue/detail/integer_nnue.hpp>
#include <chessrl/models/nnue/detail/nnue.hpp>

#include <algorithm>

#include "models/networks/graph_description.hpp"

namespace chessrl {
namespace {

/// Counts run far higher than a piece's input of 1. So that they learn no faster, the weights of the related units are
/// this share of the parameters that are trained.
constexpr float related_share = 0.125F;
/// The same for the patterns, most of which are too rare to bear whole steps, and for the weights into the mixing
/// units, whose inputs are never negative and so push all of a unit's weights the same way.
constexpr float pattern_share = 0.25F;
constexpr float mixing_share = 0.25F;
/// And for the entries of the tuples, which are rarer still.
constexpr float tuple_share = 0.125F;

std::vector<float> each_times(float factor, std::vector<float> values) {
    for (float& value : values) value *= factor;
    return values;
}

/// Copies each row of `narrow` into the start of the same row of `wide`.
void copy_rows(const std::vector<float>& narrow, std::vector<float>& wide, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row)
        std::copy_n(&narrow[row * (narrow.size() / rows)], narrow.size() / rows, &wide[row * (wide.size() / rows)]);
}

/// The mixing units' weights for a design with more units before them. Those from the new units are zero.
std::vector<float> grown_mixing_weights(const NnueWeights& old, const NnueDesign& design) {
    const std::size_t units = old.design.mixing_units;
    std::vector<float> grown(design.mixing_inputs() * units);
    auto from = old.mixing.weight.begin();
    auto to = grown.begin();
    for (const auto width : {&NnueDesign::hidden, &NnueDesign::related_units}) {
        for (int view = 0; view < 2; ++view) {
            std::copy_n(from, old.design.*width * units, to);
            std::advance(from, old.design.*width * units);
            std::advance(to, design.*width * units);
        }
    }
    return grown;
}

/// The new units come last. They have the weights of a new network into them, and none out of them.
Model widened_nnue(const GameEncodings& game, const Model& model, int width, Random random) {
    const NnueWeights narrow(game.pieces, model);
    NnueWeights wide = narrow;
    wide.design.hidden = width;
    const NnueWeights fresh(game.pieces, Nnue(game.pieces, wide.design, random).model());
    wide.hidden_weight = fresh.hidden_weight;
    wide.hidden_bias = fresh.hidden_bias;
    wide.dense[0].weight.assign(fresh.dense[0].weight.size(), 0);
    // With pairwise products, each half of the units grows at its own end.
    const std::size_t run = narrow.design.view_outputs();
    copy_rows(narrow.hidden_weight, wide.hidden_weight, narrow.hidden_weight.size() / run);
    copy_rows(narrow.hidden_bias, wide.hidden_bias, narrow.hidden_bias.size() / run);
    copy_rows(narrow.dense[0].weight, wide.dense[0].weight, 2);  // the two views
    wide.mixing.weight = grown_mixing_weights(narrow, wide.design);
    return wide.model();
}

const char* in_graph(UnitActivation activation) {
    return activation == UnitActivation::screlu ? "squared_clipped_relu" : "clipped_relu";
}

/// The layers of a graph that multiply the two halves of each view.
std::string pairwise_layers(std::size_t half) {
    std::string layers;
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        layers +=
            fmt::format(R"({{"name": "half{}", "type": "slice", "input": "hidden", "first": {}, "outputs": {}}},)",
                        quarter, quarter * half, half);
    }
    return layers + R"({"name": "mover_pairs", "type": "multiply", "inputs": ["half0", "half1"]},
        {"name": "other_pairs", "type": "multiply", "inputs": ["half2", "half3"]},
        {"name": "pairs", "type": "concat", "inputs": ["mover_pairs", "other_pairs"]},)";
}

}  // namespace

Nnue::Nnue(const PieceSquares& encoding, const NnueDesign& design, Backend& backend)
    : Network(NnueWeights::architecture, Encoding(encoding, 2), backend),
      design_(design.for_game(encoding)),
      hidden_(parameters_, "hidden", design_.king_buckets.count() * encoding.inputs(), design_.hidden) {
    if (design_.king_buckets.count() > 1)
        shared_ = parameters_.add("hidden.shared", {encoding.inputs(), design_.hidden});
    if (design_.linear_path) {
        hidden_planes_ = parameters_.add("hidden.planes", {encoding.planes(), design_.hidden});
        linear_ = parameters_.add("linear.weight", {encoding.inputs(), 1});
        linear_planes_ = parameters_.add("linear.planes", {encoding.planes(), 1});
        for (std::size_t input = 0; input < encoding.inputs(); ++input) {
            plane_of_input_.add(static_cast<std::uint32_t>(input / encoding.squares()));
            plane_of_input_.end_row();
        }
    }
    for (const auto& [inputs, outputs] : design_.dense_sizes())
        dense_.emplace_back(parameters_, design_.dense_name(dense_.size()), inputs, design_.output_buckets * outputs);
    if (design_.relations) {
        early_ = parameters_.add("relations.early", {2 * encoding.relations().size, 1});
        late_ = parameters_.add("relations.late", {2 * encoding.relations().size, 1});
    }
    if (design_.related_units > 0) {
        related_.emplace(parameters_, "related", 2 * encoding.relations().full_size,
                         related_sets * design_.related_units);
        related_output_ = parameters_.add("related_output.weight", {2 * design_.related_units, 1});
    }
    if (design_.tuple_phases > 0)
        tuples_ = parameters_.add("tuples.weight", {encoding.tuples().entries(), design_.tuple_phases});
    if (design_.patterns) patterns_ = parameters_.add("patterns.weight", {encoding.relations().patterns, 2});
    if (design_.mixing_units > 0) {
        mixing_.emplace(parameters_, "mixing", 2 * design_.hidden, design_.mixing_units);
        if (related_)
            mixing_related_ = parameters_.add("mixing.related", {2 * design_.related_units, design_.mixing_units});
        mixing_output_ = parameters_.add("mixing_output.weight", {design_.mixing_units, 1});
    }
}

Nnue::Nnue(const PieceSquares& encoding, const NnueDesign& design, Random random, Backend& backend)
    : Nnue(encoding, design, backend) {
    // Every clipped unit starts on its slope.
    const auto raise = [&](const Parameter& bias) { parameters_.set(bias, std::vector(bias.shape.size(), 0.25F)); };
    Layer(shared_.value_or(hidden_.weight), hidden_.bias).randomise(parameters_, 0.2F, encoding.max_pieces(), random);
    raise(hidden_.bias);
    for (const Layer& layer : dense_) {
        const bool is_output = &layer == &dense_.back();
        layer.randomise(parameters_, is_output ? 0.5F : 1.0F, layer.weight.shape[0], random);
        if (!is_output) raise(layer.bias);
    }
    if (related_) {
        related_->randomise(parameters_, 1.2F, related_->weight.shape[0], random);
        raise(related_->bias);
        parameters_.randomise(related_output_, 0.15F, random);
    }
    if (!mixing_) return;
    mixing_->randomise(parameters_, 1 / mixing_share, design_.mixing_inputs(), random);
    if (related_)
        Layer(mixing_related_, mixing_->bias).randomise(parameters_, 1 / mixing_share, design_.mixing_inputs(), random);
    raise(mixing_->bias);
    parameters_.randomise(mixing_output_, 0.35F, random);
}

Nnue::Nnue(const PieceSquares& encoding, const Model& model, Backend& backend)
    : Nnue(NnueWeights(encoding, model), backend) {}

Nnue::Nnue(const NnueWeights& weights, Backend& backend) : Nnue(weights.encoding, weights.design, backend) {
    parameters_.set(hidden_.weight, weights.hidden_weight);
    parameters_.set(hidden_.bias, weights.hidden_bias);
    for (std::size_t i = 0; i < dense_.size(); ++i) {
        parameters_.set(dense_[i].weight, weights.dense[i].weight);
        parameters_.set(dense_[i].bias, weights.dense[i].bias);
    }
    if (design_.linear_path) parameters_.set(linear_, weights.linear_weight);
    if (mixing_) {
        const std::vector<float> scaled = each_times(1 / mixing_share, weights.mixing.weight);
        const std::span all = scaled;
        parameters_.set(mixing_->weight, all.first(mixing_->weight.shape.size()));
        if (related_) parameters_.set(mixing_related_, all.last(mixing_related_.shape.size()));
        parameters_.set(mixing_->bias, weights.mixing.bias);
        parameters_.set(mixing_output_, weights.mixing_output);
    }
    if (design_.tuple_phases > 0) parameters_.set(tuples_, each_times(1 / tuple_share, weights.tuple_weight));
    if (!design_.relations) return;
    if (design_.patterns) parameters_.set(patterns_, each_times(1 / pattern_share, weights.pattern_weight));
    parameters_.set(early_, weights.relations_early);
    parameters_.set(late_, weights.relations_late);
    if (!related_) return;
    parameters_.set(related_->weight, each_times(1 / related_share, weights.related.weight));
    parameters_.set(related_->bias, weights.related.bias);
    parameters_.set(related_output_, weights.related_output);
}

void Nnue::store(const Parameters& weights, Model& model) const {
    GradGraph graph(weights.values().backend());
    graph.reset(weights);
    NnueWeights stored(encoding().pieces, design_);
    graph.read(hidden_weights(graph), stored.hidden_weight);
    stored.hidden_bias = weights.get(hidden_.bias);
    for (std::size_t i = 0; i < dense_.size(); ++i)
        stored.dense[i] = {weights.get(dense_[i].weight), weights.get(dense_[i].bias)};
    if (design_.linear_path) graph.read(with_planes(graph, linear_, linear_planes_), stored.linear_weight);
    if (design_.relations) {
        stored.relations_early = weights.get(early_);
        stored.relations_late = weights.get(late_);
    }
    if (related_) {
        stored.related = {each_times(related_share, weights.get(related_->weight)), weights.get(related_->bias)};
        stored.related_output = weights.get(related_output_);
    }
    if (design_.tuple_phases > 0) stored.tuple_weight = each_times(tuple_share, weights.get(tuples_));
    if (design_.patterns) stored.pattern_weight = each_times(pattern_share, weights.get(patterns_));
    if (mixing_) {
        stored.mixing = {weights.get(mixing_->weight), weights.get(mixing_->bias)};
        if (related_) std::ranges::copy(weights.get(mixing_related_), std::back_inserter(stored.mixing.weight));
        stored.mixing.weight = each_times(mixing_share, std::move(stored.mixing.weight));
        stored.mixing_output = weights.get(mixing_output_);
    }
    model.file = stored.model().file;
}

std::unique_ptr<Network> Nnue::doubled(Random random) const {
    constexpr std::size_t widest_by_doubling = 2048;
    if (!design_.can_double() || 2 * design_.hidden > widest_by_doubling) return nullptr;
    NnueDesign wider = design_;
    wider.hidden *= 2;
    auto wide = std::make_unique<Nnue>(encoding().pieces, wider, random, backend());
    const auto clear = [&](const Parameter& out) { wide->parameters_.set(out, std::vector<float>(out.shape.size())); };
    clear(wide->dense_[0].weight);
    if (wide->mixing_) clear(wide->mixing_->weight);
    return wide;
}

void Nnue::check_playable(const Parameters& weights) const {
    // No weight exceeds the norm of its tensor, and below these norms a network that picks its scales fits its
    // integers. So the costly conversion is tried only for weights that are unusually large.
    GradGraph graph(weights.values().backend());
    graph.reset(weights);
    const auto is_small = [&](const Parameters::Entry& entry) {
        const float safe_norm = entry.name == "related.weight"  ? 7 / related_share
                                : entry.name == "tuples.weight" ? 30'000
                                                                : 120;
        const Var tensor = graph.parameter(entry.parameter);
        return graph.item(sum(tensor * tensor)) <= safe_norm * safe_norm;
    };
    if (!design_.picks_scales() || !std::ranges::all_of(weights.entries(), is_small))
        std::ignore = IntegerNnue(NnueWeights(encoding().pieces, model(weights)));
}

Var Nnue::with_planes(GradGraph& graph, const Parameter& by_square, const Parameter& by_plane) const {
    const Var shared =
        matmul(sparse_input(graph, plane_of_input_, encoding().pieces.planes()), graph.parameter(by_plane));
    return graph.parameter(by_square) + shared;
}

Var Nnue::hidden_weights(GradGraph& graph) const {
    const Parameter for_all_buckets = shared_.value_or(hidden_.weight);
    const Var rows =
        design_.linear_path ? with_planes(graph, for_all_buckets, hidden_planes_) : graph.parameter(for_all_buckets);
    return shared_ ? add_to_each_block(graph.parameter(hidden_.weight), rows) : rows;
}

Var Nnue::layered_part(GradGraph& graph, const SparseBatch& boards, Var& units) const {
    const std::span<const std::uint32_t> bucket_of = output_buckets(encoding(), boards, design_.output_buckets);
    const SparseBatch& views = design_.king_buckets.empty() ? boards : design_.king_buckets.apply(boards);
    if (design_.layers.empty() && !design_.linear_path) {
        // One fused op does all of this, which most of a plain network's speed comes from.
        const Var bias = graph.parameter(hidden_.bias);
        const std::optional<Var> shared = shared_ ? std::optional(graph.parameter(*shared_)) : std::nullopt;
        const Var sums = perspective_layers(views, graph.parameter(hidden_.weight), bias,
                                            graph.parameter(dense_[0].weight), bucket_of, shared, design_.activation);
        return sums + reshape(gather(graph.parameter(dense_[0].bias), bucket_of), sums.shape);
    }
    const Var weights = hidden_weights(graph);
    Var x = units = perspective_units(views, weights, graph.parameter(hidden_.bias), design_.activation);
    const Activation later = design_.layer_activation == UnitActivation::screlu ? Activation::squared_clipped_relu
                                                                                : Activation::clipped_relu;
    for (const Layer& layer : dense_) {
        x = dense(x, layer, &layer == &dense_.back() ? Activation::identity : later);
        if (design_.output_buckets > 1) x = select_bucket(x, design_.output_buckets, bucket_of);
    }
    return x;
}

Var Nnue::linear_part(GradGraph& graph, const SparseBatch& boards) const {
    static constexpr std::array mover_less_other{1.0F, -1.0F};
    const SparseVar views = sparse_input(graph, boards, encoding().inputs);
    const Var sums = reshape(matmul(views, with_planes(graph, linear_, linear_planes_)), {boards.rows() / 2, 2});
    return matmul(sums, graph.constant(mover_less_other, {2, 1}));
}

Var Nnue::with_relations(const Var& logits, const SparseBatch& boards, Var& units) const {
    GradGraph& graph = *logits.graph;
    const RelationInputs relations(graph, encoding(), boards,
                                   {.unit_sums = related_.has_value(), .pattern_logits = design_.patterns});
    Var total = logits + relations.logits(early_, late_);
    if (design_.patterns)
        total = combine(1, total, pattern_share, relations.pattern_logits(graph.parameter(patterns_)));
    if (!related_) return total;

    const Var related_weights = related_share * graph.parameter(related_->weight);
    const Var sums = relations.unit_sums(related_weights, graph.parameter(related_->bias));
    units = activate(sums, Activation::squared_clipped_relu);
    return total + matmul(units, graph.parameter(related_output_));
}

Var Nnue::mixing_part(const Layer& mixing, const Var& first_units, const Var& related_units) const {
    GradGraph& graph = *first_units.graph;
    const Var weights = mixing_share * graph.parameter(mixing.weight);
    Var sums = dense(first_units, weights, graph.parameter(mixing.bias));
    if (related_) sums = sums + matmul(related_units, mixing_share * graph.parameter(mixing_related_));
    const Var units = activate(sums, Activation::squared_clipped_relu);
    return matmul(units, graph.parameter(mixing_output_));
}

Var Nnue::forward(GradGraph& graph, const SparseBatch& boards) const {
    Var first_units;
    Var related_units;
    Var logits = layered_part(graph, boards, first_units);
    if (design_.linear_path) logits = logits + linear_part(graph, boards);
    if (design_.tuple_phases > 0)
        logits = combine(1, logits, tuple_share, tuple_logits(encoding(), boards, graph.parameter(tuples_)));
    if (design_.relations) logits = with_relations(logits, boards, related_units);
    return mixing_ ? logits + mixing_part(*mixing_, first_units, related_units) : logits;
}

std::string Nnue::graph() const {
    std::string layers = fmt::format(
        R"({{"name": "hidden", "type": "sparse", "outputs": {}, "activation": "{}", "king_buckets": [{}]}},)",
        design_.hidden, in_graph(design_.activation), design_.king_buckets.text());
    if (design_.is_pairwise()) layers += pairwise_layers(design_.view_outputs());
    for (std::size_t index = 0; const auto& [inputs, outputs] : design_.dense_sizes()) {
        layers += fmt::format(R"({{"name": "{}", "type": "dense", "outputs": {}, "buckets": {}, "activation": "{}"}},)",
                              design_.dense_name(index), outputs, design_.output_buckets,
                              index < design_.layers.size() ? in_graph(design_.layer_activation) : "identity");
        ++index;
    }
    if (design_.linear_path) {
        layers += R"({"name": "linear", "type": "sparse", "outputs": 1, "bias": false},
            {"name": "mover", "type": "slice", "first": 0, "outputs": 1},
            {"name": "other", "type": "slice", "input": "linear", "first": 1, "outputs": 1},
            {"name": "pieces", "type": "add", "inputs": ["output", "mover", "other"], "factors": [1, 1, -1]},)";
    }
    std::string terms = design_.linear_path ? R"("pieces")" : R"("output")";
    const std::size_t lone_term = terms.size();
    if (related_) {
        layers += fmt::format(
            R"({{"name": "related", "type": "related", "outputs": {}, "activation": "squared_clipped_relu"}},
               {{"name": "related_output", "type": "dense", "outputs": 1, "bias": false}},)",
            design_.related_units);
    }
    if (design_.relations) {
        layers += R"({"name": "relations", "type": "relations"},)";
        terms += related_ ? R"(, "relations", "related_output")" : R"(, "relations")";
    }
    if (design_.tuple_phases > 0) {
        layers += fmt::format(R"({{"name": "tuples", "type": "tuples", "phases": {}}},)", design_.tuple_phases);
        terms += R"(, "tuples")";
    }
    if (design_.patterns) {
        layers += R"({"name": "patterns", "type": "patterns"},)";
        terms += R"(, "patterns")";
    }
    if (mixing_) {
        if (related_) layers += R"({"name": "units", "type": "concat", "inputs": ["hidden", "related"]},)";
        layers += fmt::format(
            R"({{"name": "mixing", "type": "dense", "input": "{}", "outputs": {}, "activation": "squared_clipped_relu"}},
               {{"name": "mixing_output", "type": "dense", "outputs": 1, "bias": false}},)",
            related_ ? "units" : "hidden", design_.mixing_units);
        terms += R"(, "mixing_output")";
    }
    if (terms.size() > lone_term) layers += fmt::format(R"({{"type": "add", "inputs": [{}]}},)", terms);
    return GraphDescription(
               fmt::format(R"({{"views": 2, "layers": [{} {{"type": "value", "form": "logit"}}]}})", layers))
        .spelled_out();
}

const NnueDesign* nnue_design_of(const Network& network) {
    const auto* nnue = dynamic_cast<const Nnue*>(&network);
    return nnue != nullptr ? &nnue->design() : nullptr;
}

Model with_parts(const PieceSquares& encoding, const Model& model, const NetworkDesign& wanted, Random random) {
    if (model.architecture != NnueWeights::architecture) return model;
    const NnueWeights old(encoding, model);
    NnueDesign design = old.design;
    if (design.relations && design.related_units == 0) design.related_units = wanted.related_units;
    if (design.relations && wanted.patterns) design.patterns = true;
    if (design.relations && design.picks_scales() && design.mixing_units == 0)
        design.mixing_units = wanted.mixing_units;
    if (design.tuple_phases == 0 && design.king_buckets.empty()) design.tuple_phases = wanted.tuple_phases;
    if (design == old.design) return model;

    const NnueWeights fresh(encoding, Nnue(encoding, design, random).model());
    NnueWeights weights = old;
    weights.design = fresh.design;
    if (old.related.bias.empty()) weights.related = fresh.related;
    weights.related_output.resize(fresh.related_output.size());
    weights.tuple_weight.resize(fresh.tuple_weight.size());
    weights.pattern_weight.resize(fresh.pattern_weight.size());
    weights.mixing.weight = grown_mixing_weights(old, design);
    if (old.mixing.bias.empty()) weights.mixing = fresh.mixing;
    weights.mixing_output.resize(design.mixing_units);
    return weights.model();
}

Architecture nnue_architecture() {
    return {.name = std::string(NnueWeights::architecture),
            .load = [](const GameEncodings& game, const Model& model,
                       Backend& backend) { return std::make_unique<Nnue>(game.pieces, model, backend); },
            .make =
                [](const GameEncodings& game, const NetworkDesign& design, Random random, Backend& backend) {
                    const NnueDesign own{
                        .hidden = static_cast<std::size_t>(design.widths.back()),
                        .relations = design.relations,
                        .related_units = static_cast<std::size_t>(design.relations ? design.related_units : 0),
                        .patterns = design.relations && design.patterns,
                        .mixing_units = static_cast<std::size_t>(design.relations ? design.mixing_units : 0),
                        .tuple_phases = static_cast<std::size_t>(design.tuple_phases)};
                    return std::make_unique<Nnue>(game.pieces, own, random, backend);
                },
            .design =
                [](const Model& model) {
                    const NnueDesign design = NnueDesign::of(model);
                    return NetworkDesign{.network = model.architecture,
                                         .widths = {static_cast<int>(design.hidden)},
                                         .relations = design.relations,
                                         .related_units = static_cast<int>(design.related_units),
                                         .patterns = design.patterns,
                                         .mixing_units = static_cast<int>(design.mixing_units),
                                         .tuple_phases = static_cast<int>(design.tuple_phases)};
                },
            .widen = widened_nnue};
}

}  // namespace chessrl
