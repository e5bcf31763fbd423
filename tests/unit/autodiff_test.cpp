#include <chessrl/autodiff/tensors.hpp>
#include <chessrl/models/tensors.hpp>

#include <cmath>

#include "op_support.hpp"

namespace chessrl::test {

TEST(Ops, GradientsMatchFiniteDifferences) {
    for (const OpCase& op : op_cases()) {
        const GradientCheck worst = check_gradients(op.apply, op.shapes);
        EXPECT_LT(worst.error, 5e-3) << op.name << ", input " << worst.input << ", element " << worst.element;
    }
}

TEST(Ops, TheGradientCheckFindsAWrongGradient) {
    const auto doubled_with_slope_one = [](const Inputs& x) {
        GradGraph* graph = x[0].graph;
        return graph->record(x[0].shape, (2 * x[0]).value, true, [graph, input = x[0]](const float* dy) {
            graph->backend().add_row(dy, graph->gradient(input), 1, input.size());
        });
    };
    const GradientCheck worst = check_gradients(doubled_with_slope_one, {{5}});
    EXPECT_GT(worst.error, 0.1);
    EXPECT_NEAR(worst.estimate, 2 * worst.gradient, 1e-2);
}

TEST(Ops, ThePerspectiveLayersEqualTheirUnfusedCompositionOnEveryPath) {
    Random random(3);
    SparseBatch views;
    std::vector<std::uint32_t> buckets;
    while (buckets.size() < 300) {
        const std::size_t pieces = random.below(9);
        for (int view = 0; view < 2; ++view) {
            for (std::size_t i = 0; i < pieces; ++i) views.add(static_cast<std::uint32_t>(random.below(20)));
            views.end_row();
        }
        buckets.push_back(static_cast<std::uint32_t>(random.below(3)));
    }
    for (const UnitActivation activation : {UnitActivation::screlu, UnitActivation::crelu, UnitActivation::pairwise}) {
        const bool is_pairwise = activation == UnitActivation::pairwise;
        const std::vector<Shape> shapes{{20, 64}, {64}, {is_pairwise ? 64U : 128U, 3}, {5, 64}};
        const OpCase fused{"", shapes, [&](const Inputs& x) {
                               return perspective_layers(views, x[0], x[1], x[2], buckets, x[3], activation);
                           }};
        const OpCase unfused{"", shapes, [&](const Inputs& x) {
                                 Var units = dense(sparse_input(*x[0].graph, views, 20), add_to_each_block(x[0], x[3]),
                                                   x[1], Activation::clipped_relu);
                                 if (activation == UnitActivation::screlu) units = units * units;
                                 if (is_pairwise) units = slice(units, 0, 32) * slice(units, 32, 32);
                                 return select_bucket(matmul(reshape(units, {300, x[2].shape[0]}), x[2]), 3, buckets);
                             }};
        const auto scalar = run_op(*make_cpu_backend(Simd::scalar), fused, values_for(fused));
        expect_all_near(scalar, run_op(cpu_backend(), unfused, values_for(fused)), 1e-4F);
        for (const Simd simd : supported_simd())
            EXPECT_TRUE(run_op(*make_cpu_backend(simd), fused, values_for(fused)) == scalar) << name(simd);
    }
}

TEST(GradGraph, ALossOfOnesOwnIsOneLine) {
    GradGraph graph;
    const Var x = variable(graph, Tensor{-3, 0.5, 1, 5.5});
    const Var huber = clamp(abs(x), 0, 1) * (abs(x) - 0.5F * clamp(abs(x), 0, 1));
    EXPECT_TRUE(value_of(huber) == (Tensor{2.5, 0.125, 0.5, 5}));
    graph.backward(sum(huber));
    EXPECT_TRUE(gradient_of(x) == (Tensor{-1, 0.5, 1, 1}));
    EXPECT_TRUE(value_of(x - mean(x)) == (Tensor{-4, -0.5, 0, 4.5}));
    const Tensor logs = value_of(log(constant(graph, Tensor{-1, 0, 1})));
    EXPECT_TRUE(std::isnan(logs(0)) && logs(1) == -HUGE_VALF && logs(2) == 0);
    EXPECT_REFUSED(x + reshape(x, {4, 1}), "the shapes [4] and [4, 1] do not fit");
}

TEST(GradGraph, AVarFromBeforeAResetIsRefused) {
    GradGraph graph;
    const Var old = graph.variable(std::array{1.0F}, {1, 1});
    const SparseVar old_rows = sparse_input(graph, SparseBatch{{0, 1}, {0}, {}}, 1);
    graph.reset();
    const Var fresh = graph.variable(std::array{2.0F}, {1, 1});
    for (const auto& use : std::vector<std::function<void()>>{
             [&] { std::ignore = graph.item(old); }, [&] { graph.backward(old); }, [&] { fresh + old; },
             [&] { old* fresh; }, [&] { sum(old); }, [&] { abs(old); }, [&] { slice(old, 0, 1); },
             [&] { matmul(old_rows, fresh); }, [&] { reshape(old, {1}); }})
        EXPECT_REFUSED(use(), "used after its graph was reset");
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

TEST(GradGraph, ModelsAndBatchesGiveXtensorsToo) {
    Model model;
    model.file.add<float>("w", {2, 2}, std::array{1.0F, 2.0F, 3.0F, 4.0F});
    EXPECT_TRUE(tensor_of(model, "w") == (Tensor{{1, 2}, {3, 4}}));
    const Encoding encoding = Encoding::of<Connect4>("piece-planes");
    InputBatch batch;
    GameState<Connect4> game;
    for (const char* column : {"7", "7"}) game.play(column);
    encoding.add<Connect4>(game.position(), {}, batch);
    const Tensor planes = tensor_of(encoding, batch);
    ASSERT_EQ(shape_of(planes), (Shape{1, 3, 6, 7}));
    EXPECT_EQ(planes(0, 0, 0, 6) + planes(0, 1, 1, 6), 2);
    EXPECT_EQ(std::count(planes.begin(), planes.end(), 1.0F), 2 + 42);  // and ones, since White is to move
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
