#include <chessrl/core/text.hpp>
#include <chessrl/models/nnue.hpp>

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
}

Nnue::Nnue(const PieceSquares& encoding, std::size_t hidden, Backend& backend)
    : encoding_(encoding),
      parameters_(backend),
      hidden_(parameters_, "hidden", encoding.inputs(), hidden),
      hidden_planes_(parameters_.add("hidden.planes", {encoding.planes(), hidden})),
      linear_(parameters_.add("linear.weight", {encoding.inputs(), 1})),
      linear_planes_(parameters_.add("linear.planes", {encoding.planes(), 1})),
      output_(parameters_, "output", 2 * hidden, 1) {
    for (std::size_t input = 0; input < encoding.inputs(); ++input) {
        plane_of_input_.add(static_cast<std::uint32_t>(input / encoding.squares()));
        plane_of_input_.end_row();
    }
}

Nnue::Nnue(const PieceSquares& encoding, std::size_t hidden, Random random, Backend& backend)
    : Nnue(encoding, hidden, backend) {
    hidden_.randomise(parameters_, 0.2F, encoding.max_pieces(), random);
    parameters_.set(hidden_.bias, std::vector(hidden, 0.25F));  // every unit starts on its slope
    output_.randomise(parameters_, 0.5F, 2 * hidden, random);
}

Nnue::Nnue(const PieceSquares& encoding, const Model& model, Backend& backend)
    : Nnue(encoding, NnueWeights(encoding, model), backend) {}

Nnue::Nnue(const PieceSquares& encoding, const NnueWeights& weights, Backend& backend)
    : Nnue(encoding, weights.hidden, backend) {
    parameters_.set(hidden_.weight, weights.hidden_weight);
    parameters_.set(hidden_.bias, weights.hidden_bias);
    parameters_.set(linear_, weights.linear_weight);
    parameters_.set(output_.weight, weights.output_weight);
    parameters_.set(output_.bias, weights.output_bias);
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
    return deep + matmul(linear, graph.constant(mover_less_other, {2, 1}));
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
    return model;
}

}  // namespace chessrl
