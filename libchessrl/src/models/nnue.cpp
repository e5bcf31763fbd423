#include <chessrl/core/text.hpp>
#include <chessrl/models/nnue.hpp>
#include <chessrl/models/quantised_nnue.hpp>

namespace chessrl {

NnueWeights::NnueWeights(const PieceSquares& encoding, const Model& model) {
    if (model.architecture != Nnue::architecture)
        fail("the model's architecture is {}, not nnue", quote(model.architecture));
    model.expect(encoding.game(), PieceSquares::name);
    hidden = model.file.at("hidden.bias").shape.size();
    if (hidden < 1 || hidden > max_hidden)
        fail("the model has {} hidden units; from 1 to {} can be read", hidden, max_hidden);
    hidden_weight = model.file.get<float>("hidden.weight", {encoding.inputs(), hidden});
    hidden_bias = model.file.get<float>("hidden.bias", {hidden});
    linear_weight = model.file.get<float>("linear.weight", {encoding.inputs(), 1});
    output_weight = model.file.get<float>("output.weight", {2 * hidden, 1});
    output_bias = model.file.get<float>("output.bias", {1});
    if (!model.file.tensors.contains("relations.early") && !model.file.tensors.contains("relations.late")) return;
    relations_early = model.file.get<float>("relations.early", {2 * encoding.relations().size, 1});
    relations_late = model.file.get<float>("relations.late", {2 * encoding.relations().size, 1});
}

Nnue::Nnue(const PieceSquares& encoding, Design design, Backend& backend)
    : encoding_(encoding),
      relations_(design.relations ? encoding.relations() : Relations{}),
      parameters_(backend),
      hidden_(parameters_, "hidden", encoding.inputs(), design.hidden),
      hidden_planes_(parameters_.add("hidden.planes", {encoding.planes(), design.hidden})),
      linear_(parameters_.add("linear.weight", {encoding.inputs(), 1})),
      linear_planes_(parameters_.add("linear.planes", {encoding.planes(), 1})),
      output_(parameters_, "output", 2 * design.hidden, 1) {
    if (relations_.size > 0) {
        early_ = parameters_.add("relations.early", {2 * relations_.size, 1});
        late_ = parameters_.add("relations.late", {2 * relations_.size, 1});
    }
    for (std::size_t input = 0; input < encoding.inputs(); ++input) {
        plane_of_input_.add(static_cast<std::uint32_t>(input / encoding.squares()));
        plane_of_input_.end_row();
    }
}

Nnue::Nnue(const PieceSquares& encoding, Design design, Random random, Backend& backend)
    : Nnue(encoding, design, backend) {
    hidden_.randomise(parameters_, 0.2F, encoding.max_pieces(), random);
    parameters_.set(hidden_.bias, std::vector(design.hidden, 0.25F));  // every unit starts on its slope
    output_.randomise(parameters_, 0.5F, 2 * design.hidden, random);
}

Nnue::Nnue(const PieceSquares& encoding, const Model& model, Backend& backend)
    : Nnue(encoding, NnueWeights(encoding, model), backend) {}

Nnue::Nnue(const PieceSquares& encoding, const NnueWeights& weights, Backend& backend)
    : Nnue(encoding, Design{weights.hidden, !weights.relations_early.empty()}, backend) {
    parameters_.set(hidden_.weight, weights.hidden_weight);
    parameters_.set(hidden_.bias, weights.hidden_bias);
    parameters_.set(linear_, weights.linear_weight);
    parameters_.set(output_.weight, weights.output_weight);
    parameters_.set(output_.bias, weights.output_bias);
    if (relations_.size == 0) return;
    parameters_.set(early_, weights.relations_early);
    parameters_.set(late_, weights.relations_late);
}

Nnue Nnue::wider(Random random) const {
    Nnue wide(encoding_, Design{2 * design().hidden, design().relations}, random, parameters_.values().backend());
    wide.parameters_.set(wide.output_.weight, std::vector<float>(wide.output_.weight.shape.size()));
    return wide;
}

void Nnue::check_playable(const Parameters& parameters) const {
    GradGraph graph(parameters.values().backend());
    graph.reset(parameters);
    // No weight exceeds the norm of its tensor, and below these norms every network fits its integers. So the
    // costly conversion is tried only for weights that are unusually large.
    const auto is_small = [&](const Parameters::Entry& entry) {
        const float safe_norm = entry.name.starts_with("relations.") ? 7 : 120;
        const Var weights = graph.parameter(entry.parameter);
        return graph.item(sum(weights * weights)) <= safe_norm * safe_norm;
    };
    if (!std::ranges::all_of(parameters.entries(), is_small)) QuantisedNnue(encoding_, model(parameters));
}

Var Nnue::weigh(GradGraph& graph, const SparseBatch& boards) const {
    const std::size_t positions = boards.rows() / 2;
    const std::size_t width = 2 * relations_.size;
    thread_local std::vector<float> counts;
    thread_local std::vector<float> earliness;
    counts.assign(positions * width, 0);
    earliness.resize(positions);
    for (std::size_t i = 0; i < positions; ++i) {
        const std::span movers_view(boards.columns.begin() + boards.offsets[2 * i],
                                    boards.columns.begin() + boards.offsets[2 * i + 1]);
        earliness[i] =
            static_cast<float>(relations_.count(encoding_.piece_sets(movers_view), &counts[i * width])) / first_stage;
    }
    const Var x = graph.constant(counts, {positions, width});
    const Var early = matmul(x, graph.parameter(early_));
    const Var late = matmul(x, graph.parameter(late_));
    const Var share = graph.constant(earliness, late.shape);
    return late + (early - late) * share;
}

Var Nnue::with_planes(GradGraph& graph, const Parameter& by_square, const Parameter& by_plane) const {
    const Var shared = matmul(sparse_input(graph, plane_of_input_, encoding_.planes()), graph.parameter(by_plane));
    return graph.parameter(by_square) + shared;
}

Var Nnue::forward(GradGraph& graph, const SparseBatch& boards) const {
    static constexpr std::array mover_less_other{1.0F, -1.0F};
    const std::size_t positions = boards.rows() / 2;
    const SparseVar views = sparse_input(graph, boards, encoding_.inputs());

    const Var weights = with_planes(graph, hidden_.weight, hidden_planes_);
    const Var units = dense(views, weights, graph.parameter(hidden_.bias), Activation::squared_clipped_relu);
    const Var deep = dense(reshape(units, {positions, 2 * units.shape[1]}), output_);

    const Var linear = reshape(matmul(views, with_planes(graph, linear_, linear_planes_)), {positions, 2});
    const Var logits = deep + matmul(linear, graph.constant(mover_less_other, {2, 1}));
    return relations_.size > 0 ? logits + weigh(graph, boards) : logits;
}

Model Nnue::model(const Parameters& parameters) const {
    Model model{std::string(encoding_.game()), std::string(PieceSquares::name), std::string(architecture), "alphabeta"};
    GradGraph graph(parameters.values().backend());
    graph.reset(parameters);
    const auto store = [&](const char* name, const Var& tensor) {
        std::vector<float> values(tensor.size());
        graph.read(tensor, values);
        model.file.add<float>(name, tensor.shape, values);
    };
    store("hidden.weight", with_planes(graph, hidden_.weight, hidden_planes_));
    store("hidden.bias", graph.parameter(hidden_.bias));
    store("linear.weight", with_planes(graph, linear_, linear_planes_));
    store("output.weight", graph.parameter(output_.weight));
    store("output.bias", graph.parameter(output_.bias));
    if (relations_.size > 0) {
        store("relations.early", graph.parameter(early_));
        store("relations.late", graph.parameter(late_));
    }
    return model;
}

}  // namespace chessrl
