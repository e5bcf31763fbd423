#include <chessrl/autodiff/tensors.hpp>

#include <cmath>

#include "op_support.hpp"

namespace chessrl::test {

static SparseVar sparse_rows(GradGraph& graph, bool with_values) {
    SparseBatch batch;
    for (const auto& row : std::vector<std::vector<std::uint32_t>>{{0, 3, 5}, {}, {5}, {1, 1, 2, 4}}) {
        for (const std::uint32_t column : row)
            with_values ? batch.add(column, 0.3F * static_cast<float>(column) - 0.5F) : batch.add(column);
        batch.end_row();
    }
    return sparse_input(graph, batch, 6);
}

constexpr std::array all_activations{Activation::identity, Activation::relu,    Activation::squared_clipped_relu,
                                     Activation::tanh,     Activation::sigmoid, Activation::exp};

static std::vector<OpCase> op_cases() {
    static constexpr std::array<std::uint32_t, 5> offsets{0, 1, 1, 20, 37};
    static const SparsePattern pattern(std::array{0U, 2U, 2U, 3U, 5U}, std::array{0U, 2U, 1U, 1U, 2U}, 3);
    std::vector<OpCase> cases{
        {"matmul", {{7, 5}, {5, 19}}, [](const Inputs& x) { return matmul(x[0], x[1]); }},
        {"matmul to a column", {{3, 37}, {37, 1}}, [](const Inputs& x) { return matmul(x[0], x[1]); }},
        {"matmul of a column", {{9, 1}, {1, 18}}, [](const Inputs& x) { return matmul(x[0], x[1]); }},
        {"sparse matmul", {{6, 21}}, [](const Inputs& x) { return matmul(sparse_rows(*x[0].graph, false), x[0]); }},
        {"add_bias", {{3, 18}, {18}}, [](const Inputs& x) { return add_bias(x[0], x[1]); }},
        {"add_bias to a column", {{19, 1}, {1}}, [](const Inputs& x) { return add_bias(x[0], x[1]); }},
        {"combine", {{21}, {21}}, [](const Inputs& x) { return combine(2, x[0], -3, x[1]) + 0.5F * x[0] - x[1]; }},
        {"multiply", {{21}, {21}}, [](const Inputs& x) { return x[0] * x[1] * x[0]; }},
        {"reshape", {{6, 3}}, [](const Inputs& x) { return matmul(reshape(x[0], {3, 6}), x[0]); }},
        {"sum and mean", {{37}}, [](const Inputs& x) { return sum(x[0]) * mean(x[0]); }},
        {"log_softmax", {{37}}, [](const Inputs& x) { return log_softmax(x[0], offsets); }},
        {"gather", {{2, 3}}, [](const Inputs& x) { return gather(x[0], std::array<std::uint32_t, 4>{5, 0, 5, 2}); }},
        {"sparse_layer",
         {{3, 25}, {5}, {4}},
         [](const Inputs& x) { return sparse_layer(x[0], pattern, x[1], x[2], Activation::relu); }},
        {"sparse_layer of one sample",
         {{3, 1}, {5}, {4}},
         [](const Inputs& x) { return sparse_layer(x[0], pattern, x[1], x[2], Activation::tanh); }},
        {"transposed_input",
         {{1, 3}},
         [](const Inputs& x) { return matmul(x[0], transposed_input(*x[0].graph, {{0, 1, 3}, {2, 0, 1}, {}}, 3)); }},
        {"pair_products",
         {{3, 18}, {2, 18}},
         [](const Inputs& x) { return pair_products(x[0], std::array{2U, 0U, 2U}, x[1], std::array{1U, 1U, 0U}); }},
        {"cross_entropy",
         {{9}},
         [](const Inputs& x) { return cross_entropy(x[0], std::array{0U, 1U, 9U}, std::array{0U, 4U}); }},
        {"convolve 3 x 3",
         {{2, 8, 8, 2}, {3, 3, 2, 3}, {3}, {2, 8, 8, 3}},
         [](const Inputs& x) { return convolve(0.05F * x[0], 0.3F * x[1], {0.1F * x[2], 0.1F * x[3]}); }},
        {"convolve 1 x 1",
         {{1, 8, 8, 2}, {1, 1, 2, 3}, {3}, {1, 8, 8, 3}},
         [](const Inputs& x) { return convolve(x[0], x[1], {x[2], x[3]}); }},
        {"batch_norm",
         {{2, 8, 8, 2}, {2}, {2}, {2, 8, 8, 2}},
         [](const Inputs& x) { return batch_norm(x[0], x[1], {x[2], x[3]}).output; }},
        {"average_pool", {{2, 8, 8, 3}}, [](const Inputs& x) { return average_pool(x[0]); }},
        {"squared_error", {{21}, {21}}, [](const Inputs& x) { return squared_error(x[0], x[1]); }},
        {"logistic_loss",
         {{21}},
         [](const Inputs& x) { return logistic_loss(5 * x[0], x[0].graph->constant(std::vector(21, 0.3F), {21})); }},
    };
    for (const Activation a : all_activations) {
        const int number = static_cast<int>(a);
        cases.push_back(
            {fmt::format("activate {}", number), {{37}}, [a](const Inputs& x) { return activate(1.5F * x[0], a); }});
        cases.push_back({fmt::format("dense {}", number), {{3, 4}, {4, 17}, {17}}, [a](const Inputs& x) {
                             return dense(x[0], x[1], x[2], a);
                         }});
        cases.push_back({fmt::format("sparse dense {}", number), {{6, 17}, {17}}, [a](const Inputs& x) {
                             return dense(sparse_rows(*x[0].graph, true), x[0], x[1], a);
                         }});
    }
    return cases;
}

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
