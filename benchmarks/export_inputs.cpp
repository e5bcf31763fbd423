// Writes the benchmarks' inputs, and our answers to them, for the peers to read.
// Usage: export_inputs a2c|afterstates|resnet|small-resnet|value-cnn|layer-graph FILE

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/games/connect_four/connect_four.hpp>
#include <chessrl/learn/programmed/detail/programmed_learner.hpp>
#include <chessrl/models/detail/predictor.hpp>

#include "a2c_batch.hpp"
#include "afterstates.hpp"
#include "resnet_batch.hpp"
#include "value_cnn_batch.hpp"

namespace chessrl {
namespace {

template <class T>
void add_list(Model& model, const std::string& name, const std::vector<T>& values) {
    model.file.add<T>(name, {values.size()}, values);
}

/// Adds a buffer that has the layout of `parameters`.
void add_like(Model& model, const std::string& prefix, const Parameters& parameters, const Buffer& buffer) {
    for (const auto& [name, parameter] : parameters.entries()) {
        std::vector<float> values(parameter.shape.size());
        buffer.download(values, parameter.offset);
        model.file.add<float>(prefix + name, parameter.shape, values);
    }
}

void add_value(Model& model, const std::string& name, const Var& x) {
    std::vector<float> values(x.size());
    x.graph->read(x, values);
    model.file.add<float>(name, x.shape, values);
}

Model export_resnet(const ResnetExample& example) {
    const Network& network = *example.network;
    const Examples& examples = example.examples;
    const InputBatch& batch = examples.inputs;
    Model model = network.model();
    Buffer gradients = network.parameters().zeros();
    Buffer moments = network.statistics().zeros();
    GradGraph graph;
    graph.reset(network.parameters(), &gradients);
    const SupervisedLosses losses = supervised_losses(graph, network, examples, &moments);
    const Var loss = (1 / static_cast<float>(batch.size())) * combine(1, *losses.policy, 0.5F, losses.value);
    graph.backward(loss);
    add_value(model, "loss", reshape(loss, {1}));
    add_like(model, "gradient.", network.parameters(), gradients);
    add_like(model, "batch.", network.statistics(), moments);

    const auto folded = network.folded();
    graph.reset(folded->parameters());
    const Heads heads = folded->forward(graph, batch, {.policy = true, .value = ValueForm::reward});
    add_value(model, "log_probabilities", heads.policy);
    add_value(model, "values", heads.value);
    add_value(model, "planes", plane_input(graph, batch.planes, network.encoding().inputs));
    add_list(model, "signs", batch.signs);
    add_list(model, "moves.offsets", batch.offsets);
    add_list(model, "moves.from", batch.from);
    add_list(model, "moves.to", batch.to);
    add_list(model, "moves.kinds", batch.kinds);
    add_list(model, "played", examples.played);
    add_list(model, "rewards", examples.rewards);
    add_list(model, "known", examples.known);
    return model;
}

/// The first position's mirror image is the last board. `mean.` is Adam's first moment after an update on the two.
Model export_value_cnn() {
    ValueCnnExample example;
    auto& [online, positions] = example;
    Model model = online.model();
    InputBatch batch;
    const Encoding& encoding = online.network().encoding();
    for (const chess::Position& position : positions) encoding.add<Chess>(position, {}, batch);
    encoding.add<Chess>(positions[0], {}, batch, /*symmetry=*/1);
    GradGraph graph;
    add_value(model, "planes", plane_input(graph, batch.planes, encoding.inputs));
    add_list(model, "signs", batch.signs);
    const std::span<const float> logits = online.logits(positions);
    add_list(model, "logits", std::vector(logits.begin(), logits.end()));
    online.train_towards(positions[0], ValueCnnExample::target);
    add_list(model, "target", std::vector{ValueCnnExample::target});
    add_like(model, "mean.", online.state().weights, online.state().adam.mean);
    return model;
}

Model export_a2c() {
    A2cExample example;
    const A2cLoss loss = example.backward();
    Model model = example.network->model(example.weights);
    add_like(model, "gradient.", example.weights, example.gradients);
    std::vector<float> losses;
    for (const Var& sum : {loss.total, loss.policy, loss.value, loss.entropy})
        losses.push_back(example.graph.item(sum) / 128);
    add_list(model, "losses", losses);
    const InputBatch& positions = example.batch.positions;
    add_list(model, "boards.offsets", positions.sparse.offsets);
    add_list(model, "boards.columns", positions.sparse.columns);
    add_list(model, "boards.values", positions.sparse.values);
    add_list(model, "signs", positions.signs);
    add_list(model, "moves.offsets", positions.offsets);
    add_list(model, "moves.from", positions.from);
    add_list(model, "moves.to", positions.to);
    add_list(model, "moves.log_shares", positions.log_shares);
    add_list(model, "chosen", example.batch.chosen);
    add_list(model, "advantages", example.batch.advantages);
    add_list(model, "value_targets", example.batch.value_targets);
    return model;
}

/// A graph with the layers that no built-in network has, on a board of 7 x 6, under a loss made of the element-wise
/// ops.
Model export_layer_graph() {
    constexpr const char* description = R"({"layers": [
        {"name": "a", "type": "conv", "outputs": 5, "norm": "batch", "activation": "relu"},
        {"name": "b", "type": "conv", "outputs": 5, "add": "a", "activation": "tanh"},
        {"name": "c", "type": "squeeze_excite", "outputs": 3},
        {"name": "d", "type": "concat", "inputs": ["a", "c"]},
        {"name": "e", "type": "slice", "first": 2, "outputs": 5},
        {"name": "f", "type": "multiply", "inputs": ["b", "e"]},
        {"name": "g", "type": "layer_norm", "activation": "clipped_relu"},
        {"name": "h", "type": "pool"},
        {"name": "i", "type": "dense", "input": "g", "outputs": 5},
        {"name": "j", "type": "add", "inputs": ["h", "i"], "factors": [2, -1]},
        {"name": "k", "type": "batch_norm", "activation": "sigmoid"},
        {"name": "l", "type": "dense", "outputs": 1, "gain": 4},
        {"type": "value", "form": "logit"}]})";
    const auto network = make_network(GameEncodings::of<Connect4>(), {description}, Random(1));
    Random random(2);
    InputBatch batch;
    for (GameState<Connect4> game; batch.size() < 12; network->encoding().add<Connect4>(game.position(), {}, batch))
        play_random_opening(game, static_cast<int>(random.below(25)), false, random);

    Model model = network->model();
    Buffer gradients = network->parameters().zeros();
    GradGraph graph;
    graph.reset(network->parameters(), &gradients);
    const Var x = network->forward(graph, batch, {}).value;
    const Var loss = sum(log(abs(x - mean(x)) + 0.5F) / sqrt(2 + clamp(x * x, 0, 0.5F)));
    graph.backward(loss);
    add_value(model, "loss", reshape(loss, {1}));
    add_like(model, "gradient.", network->parameters(), gradients);
    add_value(model, "planes", plane_input(graph, batch.planes, network->encoding().inputs, 6, 7));
    const auto folded = network->folded();
    graph.reset(folded->parameters());
    add_value(model, "folded", folded->forward(graph, batch, {}).value);
    return model;
}

Model export_afterstates() {
    Model model = ProgrammedLearner<Draughts>({"v2"}).model();
    const auto predictor = model_predictors<Draughts>(model)();
    std::vector<std::uint32_t> offsets{0};
    std::vector<float> inputs;
    std::vector<float> logits;
    for (const auto& game : decision_positions()) {
        for (const auto move : game.legal_moves()) {
            const auto next = game.position().after(move);
            const std::size_t row = inputs.size();
            inputs.resize(row + 128);
            Draughts::for_each_piece(next, [&](Placed piece) {
                inputs[row + PieceSquares::feature<Draughts>(next.side_to_move(), piece)] = 1;
            });
            logits.push_back(predictor->logits({&next, 1})[0]);
        }
        offsets.push_back(static_cast<std::uint32_t>(logits.size()));
    }
    add_list(model, "offsets", offsets);
    add_list(model, "inputs", inputs);
    add_list(model, "logits", logits);
    return model;
}

}  // namespace
}  // namespace chessrl

int main(int argc, char** argv) try {
    using namespace chessrl;
    const std::map<std::string_view, Model (*)()> exports{{"a2c", export_a2c},
                                                          {"afterstates", export_afterstates},
                                                          {"value-cnn", export_value_cnn},
                                                          {"layer-graph", export_layer_graph},
                                                          {"resnet", [] { return export_resnet({8, 128, 128}); }},
                                                          {"small-resnet", [] { return export_resnet({2, 24, 14}); }}};
    if (argc != 3 || !exports.contains(argv[1]))
        fail("usage: export_inputs a2c|afterstates|resnet|small-resnet|value-cnn|layer-graph FILE");
    exports.at(argv[1])().save(argv[2]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
