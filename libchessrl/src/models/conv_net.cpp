#include <chessrl/core/text.hpp>
#include <chessrl/models/conv_net.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {
namespace {

constexpr std::size_t policy_width = 32;
constexpr std::size_t value_channels = 32;
constexpr std::size_t value_width = 64;

std::string trunk_name(std::size_t layer) { return fmt::format("trunk{:03}", layer); }

/// After the stem, each second convolution ends a block.
bool ends_block(const ConvNet::Trunk& trunk, std::size_t layer) {
    return trunk.residual && layer > 0 && layer % 2 == 0;
}

}  // namespace

ConvNet::Trunk ConvNet::Trunk::of(const Model& model) {
    if (!describes(model)) fail("the model's architecture is {}, not resnet or cnn", quote(model.architecture));
    Trunk trunk{model.architecture == resnet, {}};
    for (std::size_t layer = 0; layer == 0 || model.file.tensors.contains(trunk_name(layer) + ".weight"); ++layer) {
        const Shape& shape = model.file.at(trunk_name(layer) + ".weight").shape;
        const std::size_t inputs = layer == 0 ? shape[2] : trunk.channels.back();
        const std::size_t outputs = trunk.residual && layer > 0 ? inputs : shape[3];
        if (shape != Shape{3, 3, inputs, outputs} || outputs < 1 || outputs > max_channels || layer > 2 * max_blocks)
            fail("the model's convolution {} of shape {} does not fit", layer, shape.text());
        trunk.channels.push_back(outputs);
    }
    if (trunk.residual && trunk.channels.size() % 2 == 0) fail("the model's last residual block is not whole");
    return trunk;
}

ConvNet::Filter ConvNet::add_filter(const std::string& name, std::size_t side, std::size_t inputs, std::size_t outputs,
                                    bool normalised) {
    Filter filter{parameters_.add(name + ".weight", {side, side, inputs, outputs}),
                  parameters_.add(name + ".bias", {outputs})};
    if (normalised) {
        filter.scale = parameters_.add(name + ".scale", {outputs});
        filter.moments = statistics_.add(name + ".moments", {2, outputs});
    }
    return filter;
}

std::vector<ConvNet::Filter> ConvNet::add_trunk(bool normalised) {
    if (trunk_.channels.empty()) fail("a trunk needs a convolution");
    std::vector<Filter> filters;
    for (std::size_t inputs = encoding_.channels; const std::size_t outputs : trunk_.channels)
        filters.push_back(
            add_filter(trunk_name(filters.size()), 3, std::exchange(inputs, outputs), outputs, normalised));
    return filters;
}

ConvNet::ConvNet(const BoardPlanes& encoding, Trunk trunk, bool normalised, Backend& backend)
    : encoding_(encoding),
      trunk_(std::move(trunk)),
      parameters_(backend),
      statistics_(backend),
      filters_(add_trunk(normalised)),
      starts_(add_filter("policy.starts", 1, trunk_.channels.back(), policy_width)),
      ends_(add_filter("policy.ends", 1, trunk_.channels.back(), policy_width)),
      kinds_(parameters_.add("policy.kinds", {BoardPlanes::move_kinds, policy_width})),
      value_cells_(add_filter("value.cells", 1, trunk_.channels.back(), value_channels)),
      value_hidden_(parameters_, "value.hidden", value_channels, value_width),
      value_(parameters_, "value.output", value_width, 1) {}

ConvNet::ConvNet(const BoardPlanes& encoding, const Trunk& trunk, Random random, Backend& backend)
    : ConvNet(encoding, trunk, trunk.residual, backend) {
    const auto randomise = [&](const Filter& filter, float gain) {
        const std::size_t inputs = filter.weight.shape.size() / filter.bias.shape.size();
        parameters_.randomise(filter.weight, gain * std::sqrt(3 / static_cast<float>(inputs)), random);
    };
    for (std::size_t layer = 0; layer < filters_.size(); ++layer) {
        const Filter& filter = filters_[layer];
        randomise(filter, filter.scale ? 1.0F : 1.4F);
        if (!filter.scale) continue;
        // A block that adds little at first lets a deep trunk learn as quickly as a shallow one.
        parameters_.set(*filter.scale, std::vector(trunk.channels[layer], ends_block(trunk, layer) ? 0.3F : 1.0F));
        std::vector moments(2 * trunk.channels[layer], 1.0F);
        std::fill_n(moments.begin(), trunk.channels[layer], 0.0F);
        statistics_.set(*filter.moments, moments);
    }
    // The policy starts nearly even, and the value at zero.
    randomise(starts_, 0.1F);
    randomise(ends_, 0.4F);
    randomise(value_cells_, 1.4F);
    value_hidden_.randomise(parameters_, 1.4F, value_channels, random);
}

ConvNet::ConvNet(const BoardPlanes& encoding, const Model& model, Backend& backend)
    : ConvNet(encoding, Trunk::of(model), model.architecture == resnet, backend) {
    model.expect(encoding.game, encoding.name());
    model.fill(parameters_);
    model.fill(statistics_);
}

Model ConvNet::model(const Parameters& parameters, const Parameters& statistics) const {
    Model model{std::string(encoding_.game), std::string(encoding_.name()), std::string(trunk_.residual ? resnet : cnn),
                "policy"};
    model.add(parameters);
    model.add(statistics);
    return model;
}

ConvNet ConvNet::folded() const {
    ConvNet plain(encoding_, trunk_, false, parameters_.values().backend());
    for (const auto& [name, parameter] : plain.parameters_.entries())
        plain.parameters_.set(parameter, parameters_.get(parameters_.find(name)));
    for (std::size_t layer = 0; layer < filters_.size() && filters_[layer].scale; ++layer) {
        const Filter& filter = filters_[layer];
        std::vector<float> weights = parameters_.get(filter.weight);
        std::vector<float> bias = parameters_.get(filter.bias);
        fold_normalisation(weights, bias, parameters_.get(*filter.scale), statistics_.get(*filter.moments));
        plain.parameters_.set(plain.filters_[layer].weight, weights);
        plain.parameters_.set(plain.filters_[layer].bias, bias);
    }
    return plain;
}

Var ConvNet::apply(const Filter& filter, const Var& x, Finish finish, Buffer* moments) {
    GradGraph& graph = *x.graph;
    const Var weights = graph.parameter(filter.weight);
    finish.bias = graph.parameter(filter.bias);
    if (!filter.scale) return convolve(x, weights, finish);
    const Var sums = convolve(x, weights);
    const Normalised normalised = batch_norm(sums, graph.parameter(*filter.scale), finish);
    if (moments != nullptr)
        graph.backend().copy(moments->data() + filter.moments->offset, normalised.moments.value,
                             normalised.moments.size() * sizeof(float));
    return normalised.output;
}

PolicyOutput ConvNet::forward(GradGraph& graph, const PlaneBatch& batch, Buffer* moments) const {
    if (moments != nullptr && moments->size() != statistics_.values().size())
        fail("the moments must have the statistics' layout");
    Var x = plane_input(graph, batch.planes, encoding_.channels);
    Var block_input = x;
    for (std::size_t layer = 0; layer < filters_.size(); ++layer) {
        if (layer % 2 == 1) block_input = x;
        x = apply(filters_[layer], x,
                  {.residual = ends_block(trunk_, layer) ? std::optional(block_input) : std::nullopt, .relu = true},
                  moments);
    }

    const Var ends = apply(ends_, x, {});
    const Var by_start = pair_products(apply(starts_, x, {}), batch.from, ends, batch.to);
    const Var logits = by_start + pair_products(graph.parameter(kinds_), batch.kinds, ends, batch.to);
    const Var policy = log_softmax(logits + graph.constant(batch.log_shares, logits.shape), batch.offsets);

    const Var summary = dense(average_pool(apply(value_cells_, x, {.relu = true})), value_hidden_, Activation::relu);
    const Var values = reshape(dense(summary, value_, Activation::tanh), {batch.size()});
    return {policy, values * graph.constant(batch.signs, values.shape)};
}

}  // namespace chessrl
