#pragma once

#include "support.hpp"

namespace chessrl::test {

using Inputs = std::vector<Var>;

struct OpCase {
    std::string name;
    std::vector<Shape> shapes;
    std::function<Var(const Inputs&)> apply;
};

inline constexpr std::array all_activations{
    Activation::identity, Activation::relu, Activation::squared_clipped_relu, Activation::tanh,
    Activation::sigmoid,  Activation::exp,  Activation::clipped_relu};

/// Every op, for graphs on this backend.
std::vector<OpCase> op_cases(Backend& backend = cpu_backend());
/// Lone boards, several blocks, several panels, and channels that fill no vector.
std::vector<OpCase> convolution_cases();

void expect_all_near(const std::vector<std::vector<float>>& results, const std::vector<std::vector<float>>& expected,
                     float tolerance);

/// The root of the squared differences over the squared values.
double relative_error(std::span<const float> values, std::span<const float> expected);

/// A seeded weighted sum of the op's output, then the gradient of each input.
inline std::vector<std::vector<float>> run_op(GradGraph& graph, const OpCase& op,
                                              const std::vector<std::vector<float>>& values) {
    graph.reset();
    Inputs inputs;
    for (std::size_t i = 0; i < values.size(); ++i) inputs.push_back(graph.variable(values[i], op.shapes[i]));
    const Var output = op.apply(inputs);
    Random random(99);
    const Var loss = sum(output * graph.constant(random_floats(output.size(), random), output.shape));
    graph.backward(loss);
    std::vector<std::vector<float>> results{{graph.item(loss)}};
    for (const Var& input : inputs) graph.read_gradient(input, results.emplace_back(input.size()));
    return results;
}

inline std::vector<std::vector<float>> run_op(Backend& backend, const OpCase& op,
                                              const std::vector<std::vector<float>>& values) {
    GradGraph graph(backend);
    return run_op(graph, op, values);
}

inline std::vector<std::vector<float>> values_for(const OpCase& op) {
    Random random(7);
    std::vector<std::vector<float>> values;
    values.reserve(op.shapes.size());
    for (const Shape& shape : op.shapes) values.push_back(random_floats(shape.size(), random));
    return values;
}

}  // namespace chessrl::test
