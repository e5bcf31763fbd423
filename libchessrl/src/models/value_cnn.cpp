#include <chessrl/autodiff/ops.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/models/value_cnn.hpp>

#include <cmath>

namespace chessrl {
namespace {

std::string filter_name(std::size_t layer) { return fmt::format("conv{:03}", layer); }

/// The outputs of a stored layer. Its whole shape is checked, so that no more is allocated than the file holds.
int outputs_of(const Model& model, const std::string& layer, std::vector<std::size_t> shape) {
    shape.push_back(model.file.at(layer + ".bias").shape.size());
    if (shape.back() < 1 || shape.back() > ValueCnn::max_width ||
        model.file.at(layer + ".weight").shape != Shape(shape))
        fail("the model's layer {} does not fit", layer);
    return static_cast<int>(shape.back());
}

}  // namespace

std::vector<int> ValueCnn::channels_of(const Model& model) {
    if (model.architecture != architecture)
        fail("the model's architecture is {}, not value-cnn", quote(model.architecture));
    std::vector<int> channels;
    std::size_t inputs = model.file.at(filter_name(0) + ".weight").shape[2];
    while (model.file.tensors.contains(filter_name(channels.size()) + ".weight")) {
        if (channels.size() == 1000) fail("the model has more than 1000 convolutions");
        channels.push_back(outputs_of(model, filter_name(channels.size()), {3, 3, inputs}));
        inputs = channels.back();
    }
    return channels;
}

int ValueCnn::hidden_of(const Model& model) {
    return outputs_of(model, "hidden", {static_cast<std::size_t>(channels_of(model).back())});
}

std::vector<ValueCnn::Filter> ValueCnn::add_filters(std::span<const int> channels) {
    if (channels.empty()) fail("a value-cnn needs a convolution");
    std::vector<Filter> filters;
    for (std::size_t inputs = encoding_.channels; const std::size_t outputs : channels) {
        const std::string name = filter_name(filters.size());
        filters.push_back({parameters_.add(name + ".weight", {3, 3, std::exchange(inputs, outputs), outputs}),
                           parameters_.add(name + ".bias", {outputs})});
    }
    return filters;
}

ValueCnn::ValueCnn(const PiecePlanes& encoding, std::span<const int> channels, int hidden, Backend& backend)
    : encoding_(encoding),
      parameters_(backend),
      filters_(add_filters(channels)),
      hidden_(parameters_, "hidden", channels.back(), hidden),
      output_(parameters_, "output", hidden, 1) {}

ValueCnn::ValueCnn(const PiecePlanes& encoding, std::span<const int> channels, int hidden, Random random,
                   Backend& backend)
    : ValueCnn(encoding, channels, hidden, backend) {
    for (const auto& [weight, bias] : filters_)
        parameters_.randomise(weight, std::sqrt(6 / static_cast<float>(9 * weight.shape[2])), random);
    hidden_.randomise(parameters_, 1.4F, channels.back(), random);
    output_.randomise(parameters_, 0.5F, hidden, random);
}

ValueCnn::ValueCnn(const PiecePlanes& encoding, const Model& model, Backend& backend)
    : ValueCnn(encoding, channels_of(model), hidden_of(model), backend) {
    model.expect(encoding.game, PiecePlanes::name);
    model.fill(parameters_);
}

Model ValueCnn::model(const Parameters& parameters) const {
    Model model{std::string(encoding_.game), std::string(PiecePlanes::name), std::string(architecture), "selective"};
    model.add(parameters);
    return model;
}

Var ValueCnn::forward(GradGraph& graph, const PiecePlaneBatch& batch) const {
    Var x = plane_input(graph, batch.planes, encoding_.channels);
    for (const Filter& filter : filters_) {
        const Var weight = graph.parameter(filter.weight);
        x = convolve(x, weight, {.bias = graph.parameter(filter.bias), .relu = true});
    }
    const Var for_white = dense(dense(average_pool(x), hidden_, Activation::relu), output_);
    return for_white * graph.constant(batch.signs, for_white.shape);
}

}  // namespace chessrl
