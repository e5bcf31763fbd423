#include <chessrl/autodiff/gradient_check.hpp>
#include <chessrl/autodiff/ops.hpp>

#include <cmath>

namespace chessrl {

GradientCheck check_gradients(const std::function<Var(const std::vector<Var>&)>& function,
                              const std::vector<Shape>& shapes, const GradientCheckOptions& options) {
    const auto draw = [](std::size_t count, float low, float high, Random& random) {
        std::vector<float> values(count);
        for (float& value : values) value = low + (high - low) * random.uniform();
        return values;
    };
    Random random(options.seed);
    std::vector<std::vector<float>> values;
    values.reserve(shapes.size());
    for (const Shape& shape : shapes) values.push_back(draw(shape.size(), options.low, options.high, random));

    GradGraph graph;
    std::vector<Var> inputs;
    // Random weights on the outputs keep errors in different elements from cancelling.
    const auto weighted_output = [&] {
        graph.reset();
        inputs.clear();
        for (std::size_t i = 0; i < shapes.size(); ++i) inputs.push_back(graph.variable(values[i], shapes[i]));
        const Var output = function(inputs);
        Random same = random;
        return sum(output * graph.constant(draw(output.size(), -1, 1, same), output.shape));
    };
    graph.backward(weighted_output());
    std::vector<std::vector<float>> gradients;
    for (const Var& input : inputs) graph.read_gradient(input, gradients.emplace_back(input.size()));

    GradientCheck worst;
    for (std::size_t input = 0; input < values.size(); ++input) {
        for (std::size_t element = 0; element < values[input].size(); ++element) {
            const float original = values[input][element];
            const auto output_at = [&](float value) {
                values[input][element] = value;
                return graph.item(weighted_output());
            };
            const float above = output_at(original + options.step);
            const float estimate = (above - output_at(original - options.step)) / (2 * options.step);
            values[input][element] = original;
            const float gradient = gradients[input][element];
            const float error = std::abs(gradient - estimate) / (1 + std::abs(gradient));
            if (std::isnan(error)) return {HUGE_VALF, input, element, gradient, estimate};
            if (error > worst.error) worst = {error, input, element, gradient, estimate};
        }
    }
    return worst;
}

}  // namespace chessrl
