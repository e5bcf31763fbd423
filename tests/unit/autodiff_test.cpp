#include <chessrl/autodiff/tensors.hpp>

#include <cmath>

#include "op_support.hpp"

namespace chessrl::test {

TEST(Ops, GradientsMatchFiniteDifferences) {
    constexpr float step = 1e-3F;
    for (const OpCase& op : op_cases()) {
        const auto values = values_for(op);
        const auto exact = run_op(cpu_backend(), op, values);
        for (std::size_t input = 0; input < values.size(); ++input) {
            for (std::size_t i = 0; i < values[input].size(); ++i) {
                const auto loss_at = [&](float shift) {
                    auto moved = values;
                    moved[input][i] += shift;
                    return run_op(cpu_backend(), op, moved)[0][0];
                };
                const float gradient = exact[input + 1][i];
                ASSERT_NEAR(gradient, (loss_at(step) - loss_at(-step)) / (2 * step), 5e-3 * (1 + std::abs(gradient)))
                    << op.name << ", input " << input << ", element " << i;
            }
        }
    }
}

TEST(Ops, EveryVectorPathGivesTheScalarBits) {
    const auto scalar = make_cpu_backend(Simd::scalar);
    for (const Simd simd : supported_simd()) {
        for (const OpCase& op : op_cases()) {
            EXPECT_EQ(run_op(*make_cpu_backend(simd), op, values_for(op)), run_op(*scalar, op, values_for(op)))
                << op.name << " on " << name(simd);
        }
    }
}

TEST(Ops, TheFusedLayerEqualsItsUnfusedComposition) {
    for (const Activation a : all_activations) {
        const std::vector<Shape> shapes{{9, 13}, {13, 21}, {21}};
        const OpCase fused{"", shapes, [a](const Inputs& x) { return dense(x[0], x[1], x[2], a); }};
        const OpCase unfused{"", shapes,
                             [a](const Inputs& x) { return activate(add_bias(matmul(x[0], x[1]), x[2]), a); }};
        const auto one = run_op(cpu_backend(), fused, values_for(fused));
        const auto three = run_op(cpu_backend(), unfused, values_for(fused));
        for (std::size_t i = 0; i < one.size(); ++i)
            EXPECT_THAT(one[i], testing::Pointwise(testing::FloatNear(1e-4F), three[i]));
    }
}

TEST(GradGraph, TakesAndGivesXtensors) {
    GradGraph graph;
    const Var x = variable(graph, Tensor{{1, 2}, {3, 4}});
    const Var y = matmul(x, constant(graph, Tensor{{1, 0, 2}, {0, 1, 3}}));
    graph.backward(sum(y));
    EXPECT_TRUE(value_of(y) == (Tensor{{1, 2, 8}, {3, 4, 18}}));
    EXPECT_TRUE(gradient_of(x) == (Tensor{{3, 4}, {3, 4}}));
}

TEST(GradGraph, BackwardSkipsWhatTheLossDoesNotReachAndAccumulates) {
    Parameters parameters;
    const Layer trunk(parameters, "trunk", 2, 2);
    const Layer used(parameters, "used", 2, 1);
    const Layer unused(parameters, "unused", 2, 1);
    Buffer gradients = parameters.zeros();
    GradGraph graph;
    graph.reset(parameters, &gradients);
    const Var hidden = dense(graph.constant(std::array{1.0F, 2.0F}, {1, 2}), trunk, Activation::tanh);
    dense(hidden, unused);
    const Var loss = dense(hidden, used);
    EXPECT_EQ(graph.backward(loss), 2);
    EXPECT_EQ(graph.backward(loss), 2);
    EXPECT_EQ(gradients.to_host()[used.bias.offset], 2);
    EXPECT_EQ(gradients.to_host()[unused.bias.offset], 0);
}

TEST(GradGraph, ShapesThatDoNotFitAreRefused) {
    GradGraph graph;
    const Var x = graph.variable(std::vector(6, 1.0F), {2, 3});
    EXPECT_REFUSED(matmul(x, x), "matmul: the shapes [2, 3] and [2, 3]");
    EXPECT_REFUSED(reshape(x, {5}), "reshape");
    EXPECT_REFUSED(log_softmax(x, std::array<std::uint32_t, 2>{0, 5}), "offsets");
    EXPECT_REFUSED(graph.backward(x), "scalar");
    EXPECT_REFUSED(sparse_input(graph, SparseBatch{{0, 1}, {6}, {}}, 6), "index 6");
}

TEST(Optimizers, AdamAndSgdFollowTheirFormulas) {
    Parameters by_adam;
    by_adam.set(by_adam.add("w", {1}), std::array{1.0F});
    Parameters by_sgd = by_adam;
    Adam adam(by_adam, {.weight_decay = 0.1F});
    Sgd sgd(by_sgd, {.momentum = 0.5F, .weight_decay = 0.1F});
    Buffer gradients = by_adam.zeros();
    double m = 0;
    double v = 0;
    double velocity = 0;
    std::array<double, 2> expected{1, 1};
    for (int t = 1; t <= 20; ++t) {
        const double g = std::sin(t);
        m = 0.9 * m + 0.1 * g;
        v = 0.999 * v + 0.001 * g * g;
        velocity = 0.5 * velocity + g;
        expected[0] =
            0.999 * expected[0] - 0.01 * m / (1 - std::pow(0.9, t)) / (std::sqrt(v / (1 - std::pow(0.999, t))) + 1e-8);
        expected[1] = 0.999 * expected[1] - 0.01 * velocity;
        gradients.upload(std::array{static_cast<float>(g)});
        adam.step(by_adam, gradients, 0.01F);
        EXPECT_EQ(gradients.to_host()[0], 0);
        gradients.upload(std::array{static_cast<float>(g)});
        sgd.step(by_sgd, gradients, 0.01F);
    }
    EXPECT_NEAR(by_adam.values().to_host()[0], expected[0], 1e-5);
    EXPECT_NEAR(by_sgd.values().to_host()[0], expected[1], 1e-5);
}

TEST(Optimizers, ClippingAndSchedules) {
    Buffer gradients(cpu_backend(), 2);
    gradients.upload(std::array{3.0F, 4.0F});
    clip_gradients(gradients, 10);
    EXPECT_THAT(gradients.to_host(), testing::ElementsAre(3, 4));
    clip_gradients(gradients, 2.5F);
    EXPECT_THAT(gradients.to_host(), testing::ElementsAre(1.5, 2));
    EXPECT_NEAR(power_schedule(10, 100, -0.5, 300), 5, 1e-5);
    EXPECT_FLOAT_EQ(linear_schedule(1.2, 0.8, 100, 25), 1.1F);
    EXPECT_FLOAT_EQ(linear_schedule(1.2, 0.8, 100, 500), 0.8F);
}

}  // namespace chessrl::test
