#include <chessrl/core/text.hpp>
#include <chessrl/models/sparse_network.hpp>

#include <algorithm>

namespace chessrl {
namespace {

std::string layer_tensor(std::size_t layer, std::string_view part) { return fmt::format("layer{:03}.{}", layer, part); }

std::vector<SparseLayer> read_layers(const PieceSquares& encoding, const Model& model) {
    if (model.architecture != SparseNetwork::architecture)
        fail("the model's architecture {} is not sparse", quote(model.architecture));
    model.expect(encoding.game(), PieceSquares::name);
    const TensorFile& file = model.file;
    std::vector<SparseLayer> layers;
    for (std::size_t i = 0; i <= SparseNetwork::max_layers && file.tensors.contains(layer_tensor(i, "bias")); ++i) {
        const std::size_t neurons = file.at(layer_tensor(i, "bias")).shape.size();
        const std::size_t entries = file.at(layer_tensor(i, "weight")).shape.size();
        layers.push_back({file.get<std::uint32_t>(layer_tensor(i, "offsets"), {neurons + 1}),
                          file.get<std::uint32_t>(layer_tensor(i, "columns"), {entries}),
                          file.get<float>(layer_tensor(i, "weight"), {entries}),
                          file.get<float>(layer_tensor(i, "bias"), {neurons})});
    }
    return layers;
}

}  // namespace

SparseNetwork::SparseNetwork(const PieceSquares& encoding, std::vector<SparseLayer> layers, Backend& backend)
    : encoding_(encoding), layers_(std::move(layers)), parameters_(backend) {
    if (layers_.empty() || layers_.size() > max_layers || layers_.back().biases.size() != 1) {
        fail("a sparse network needs from 1 to {} layers, and one output", max_layers);
    }
    std::size_t inputs = encoding.inputs();
    for (const SparseLayer& layer : layers_) {
        const std::size_t index = stages_.size();
        SparsePattern pattern(layer.offsets, layer.columns, inputs, backend);
        inputs = pattern.outputs();
        stages_.push_back({std::move(pattern), parameters_.add(layer_tensor(index, "weight"), {layer.columns.size()}),
                           parameters_.add(layer_tensor(index, "bias"), {inputs})});
        parameters_.set(stages_.back().weights, layer.weights);
        parameters_.set(stages_.back().biases, layer.biases);
    }
}

SparseNetwork::SparseNetwork(const PieceSquares& encoding, const Model& model, Backend& backend)
    : SparseNetwork(encoding, read_layers(encoding, model), backend) {}

Var SparseNetwork::forward(GradGraph& graph, const SparseBatch& boards) const {
    Var neurons = transposed_input(graph, boards, encoding_.inputs());
    for (const Stage& stage : stages_) {
        const Var weights = graph.parameter(stage.weights);
        neurons = sparse_layer(neurons, stage.pattern, weights, graph.parameter(stage.biases),
                               &stage == &stages_.back() ? Activation::identity : Activation::relu);
    }
    return reshape(neurons, {boards.rows(), 1});
}

Model SparseNetwork::model(const Parameters& parameters) const {
    Model model{std::string(encoding_.game()), std::string(PieceSquares::name), std::string(architecture), "alphabeta"};
    model.add(parameters);
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        model.file.add<std::uint32_t>(layer_tensor(i, "offsets"), {layers_[i].offsets.size()}, layers_[i].offsets);
        model.file.add<std::uint32_t>(layer_tensor(i, "columns"), {layers_[i].columns.size()}, layers_[i].columns);
    }
    return model;
}

SparseNetwork::Statistics SparseNetwork::statistics() const {
    Statistics counts{{encoding_.inputs()}};
    for (const SparseLayer& layer : layers_) {
        counts.nonzero_weights += layer.weights.size() - std::ranges::count(layer.weights, 0.0F);
        counts.nonzero_biases += layer.biases.size() - std::ranges::count(layer.biases, 0.0F);
        counts.dense_equivalent += (counts.layer_sizes.back() + 1) * layer.biases.size();
        counts.layer_sizes.push_back(layer.biases.size());
    }
    return counts;
}

}  // namespace chessrl
