#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/networks/detail/sparse_network.hpp>

#include <algorithm>

namespace chessrl {
namespace {

std::string layer_tensor(std::size_t layer, std::string_view part) { return fmt::format("layer{:03}.{}", layer, part); }

std::vector<SparseLayer> read_layers(const PieceSquares& encoding, const Model& model) {
    if (model.architecture != SparseNetwork::name)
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
    : Network(name, Encoding(encoding), backend), layers_(std::move(layers)) {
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

Var SparseNetwork::run(GradGraph& graph, const SparseBatch& boards) const {
    Var neurons = transposed_input(graph, boards, encoding().inputs);
    for (const Stage& stage : stages_) {
        const Var weights = graph.parameter(stage.weights);
        neurons = sparse_layer(neurons, stage.pattern, weights, graph.parameter(stage.biases),
                               &stage == &stages_.back() ? Activation::identity : Activation::relu);
    }
    return neurons;
}

Heads SparseNetwork::forward(GradGraph& graph, const InputBatch& batch, const HeadRequest& request) const {
    constexpr std::size_t vector_width = 8;
    if (batch.size() == 1 || batch.size() % vector_width == 0 || graph.is_training())
        return value_heads(run(graph, batch.sparse), request);
    // The layers run across the batch and are quickest on whole vectors, so in play empty boards fill the last one.
    thread_local SparseBatch padded;
    padded = batch.sparse;
    while (padded.rows() % vector_width != 0) padded.end_row();
    Var logits = run(graph, padded);
    logits.shape = {batch.size()};  // drops the empty boards' logits, which are last
    return value_heads(logits, request);
}

std::string SparseNetwork::graph() const {
    std::string layers;
    std::string input = "input";
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        const std::string layer = fmt::format("layer{:03}", i);
        layers += fmt::format(R"({{"activation":"{}","inputs":["{}"],"name":"{}","outputs":{},"type":"compressed"}},)",
                              i + 1 < layers_.size() ? "relu" : "identity", input, layer, layers_[i].biases.size());
        input = layer;
    }
    return fmt::format(
        R"({{"encoding":"{}","layers":[{}{{"form":"logit","inputs":["{}"],"name":"value","type":"value"}}],"views":1}})",
        PieceSquares::name, layers, input);
}

void SparseNetwork::store(const Parameters& weights, Model& model) const {
    model.add(weights);
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        model.file.add<std::uint32_t>(layer_tensor(i, "offsets"), {layers_[i].offsets.size()}, layers_[i].offsets);
        model.file.add<std::uint32_t>(layer_tensor(i, "columns"), {layers_[i].columns.size()}, layers_[i].columns);
    }
}

SparseNetwork::Counts SparseNetwork::counts() const {
    Counts counts{{encoding().inputs}};
    for (const SparseLayer& layer : layers_) {
        counts.nonzero_weights += layer.weights.size() - std::ranges::count(layer.weights, 0.0F);
        counts.nonzero_biases += layer.biases.size() - std::ranges::count(layer.biases, 0.0F);
        counts.dense_equivalent += (counts.layer_sizes.back() + 1) * layer.biases.size();
        counts.layer_sizes.push_back(layer.biases.size());
    }
    return counts;
}

Architecture sparse_relu_architecture() {
    return {std::string(SparseNetwork::name), [](const GameEncodings& game, const Model& model, Backend& backend) {
                return std::make_unique<SparseNetwork>(game.pieces, model, backend);
            }};
}

}  // namespace chessrl
