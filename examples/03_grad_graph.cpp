// Builds a small network with GradGraph alone, checks a gradient by finite differences, and trains it on exclusive-or.

#include <fmt/format.h>

#include <chessrl/autodiff/ops.hpp>
#include <chessrl/autodiff/optimizers.hpp>
#include <chessrl/autodiff/tensors.hpp>

int main() try {
    using namespace chessrl;
    const Tensor inputs{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
    Tensor targets{0, 1, 1, 0};
    targets.reshape({4, 1});

    Parameters parameters;
    Random random(1);
    const Layer hidden(parameters, "hidden", 2, 8);
    const Layer output(parameters, "output", 8, 1);
    hidden.randomise(parameters, 1, 2, random);
    output.randomise(parameters, 1, 8, random);

    Buffer gradients = parameters.zeros();
    GradGraph graph;
    const auto logits = [&] {
        graph.reset(parameters, &gradients);
        return dense(dense(constant(graph, inputs), hidden, Activation::tanh), output);
    };
    const auto loss = [&] {
        const Var predicted = logits();  // first, since it resets the graph
        return logistic_loss(predicted, constant(graph, targets));
    };

    graph.backward(loss());
    const float exact = tensor_of(gradients, hidden.weight)(0, 0);
    const auto loss_with_first_weight_moved = [&](float shift) {
        const std::vector<float> before = parameters.get(hidden.weight);
        std::vector<float> moved = before;
        moved[0] += shift;
        parameters.set(hidden.weight, moved);
        const float value = graph.item(loss());
        parameters.set(hidden.weight, before);
        return value;
    };
    const float estimate = (loss_with_first_weight_moved(0.01F) - loss_with_first_weight_moved(-0.01F)) / 0.02F;
    fmt::print("gradient {:.5f}, by finite differences {:.5f}\n", exact, estimate);

    gradients.zero();
    Adam adam(parameters);
    for (int step = 0; step < 500; ++step) {
        graph.backward(loss());
        adam.step(parameters, gradients, 0.05F);
    }
    const Tensor answers = value_of(activate(logits(), Activation::sigmoid));
    for (int row = 0; row < 4; ++row)
        fmt::print("{} xor {} = {:.3f}\n", inputs(row, 0), inputs(row, 1), answers(row, 0));
    return std::abs(exact - estimate) < 1e-4F && graph.item(loss()) < 0.01F ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
