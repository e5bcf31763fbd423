#include <cmath>

#include "autodiff/ops/boards.hpp"

namespace chessrl {

Normalised batch_norm(const Var& x, const Var& scale, const Epilogue& epilogue) {
    if (x.shape.rank() != 2 || x.size() == 0) require_boards("batch_norm", x);
    const std::size_t channels = x.shape.sizes().back();
    require_fit("batch_norm", scale.shape == Shape{channels}, x, scale);
    const EpilogueOperands last("batch_norm", x, epilogue);
    GradGraph* graph = x.graph;
    const Normalisation sizes{x.size() / channels,  channels, x.value, scale.value, graph->scratch(2 * channels),
                              normalisation_epsilon};
    float* y = graph->scratch(x.size());
    graph->backend().normalise(sizes, last.epilogue(), y);

    const bool trained = x.needs_gradient || scale.needs_gradient || last.needs_gradient();
    const Var output =
        graph->record(x.shape, y, trained, [=, input = Operand(x), factors = Operand(scale)](const float* dy) {
            graph->backend().normalise_backward(
                sizes, last.relu ? y : nullptr, dy,
                {input.gradient(), factors.gradient(), last.bias.gradient(), last.residual.gradient()});
        });
    return {output, graph->record({2, channels}, sizes.moments, false, [](const float* /*dy*/) {})};
}

void fold_normalisation(std::span<float> weights, std::span<float> bias, std::span<const float> scale,
                        std::span<const float> moments) {
    const std::size_t channels = bias.size();
    if (channels == 0 || weights.size() % channels != 0 || scale.size() != channels || moments.size() != 2 * channels)
        fail("fold_normalisation: the sizes do not fit {} channels", channels);
    std::vector<float> factors(channels);
    for (std::size_t channel = 0; channel < channels; ++channel) {
        if (moments[channels + channel] < 0) fail("a variance is negative");
        factors[channel] = scale[channel] / std::sqrt(moments[channels + channel] + normalisation_epsilon);
        bias[channel] -= factors[channel] * moments[channel];
    }
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] *= factors[i % channels];
}

}  // namespace chessrl
