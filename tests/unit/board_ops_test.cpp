#include "op_support.hpp"

namespace chessrl::test {

TEST(BoardOps, WinogradEqualsTheDirectSums) {
    for (const OpCase& op : convolution_cases()) {
        const auto values = values_for(op);
        const std::size_t inputs = op.shapes[1][2];
        const std::size_t outputs = op.shapes[1][3];
        Random random(99);
        const auto dy = random_floats(op.shapes[0][0] * 64 * outputs, random);
        std::vector<std::vector<float>> direct{
            {0}, std::vector<float>(values[0].size()), std::vector<float>(values[1].size())};
        double loss = 0;
        for (int cell = 0; cell < static_cast<int>(op.shapes[0][0] * 64); ++cell) {
            for (int tap = 0; tap < 9; ++tap) {
                const int rank = cell / 8 % 8 + tap / 3 - 1;
                const int file = cell % 8 + tap % 3 - 1;
                for (std::size_t pair = 0; rank >= 0 && rank < 8 && file >= 0 && file < 8 && pair < inputs * outputs;
                     ++pair) {
                    const std::size_t x = (cell / 64 * 64 + rank * 8 + file) * inputs + pair / outputs;
                    const std::size_t w = tap * inputs * outputs + pair;
                    const float weight = dy[cell * outputs + pair % outputs];
                    loss += weight * values[0][x] * values[1][w];
                    direct[1][x] += weight * values[1][w];
                    direct[2][w] += weight * values[0][x];
                }
            }
        }
        direct[0][0] = static_cast<float>(loss);
        SCOPED_TRACE(op.name);
        expect_all_near(run_op(cpu_backend(), op, values), direct, 1e-3F);
    }
}

TEST(BoardOps, AllPathsAndThreadsGiveTheSameBits) {
    ThreadExecutor threads(3);
    std::vector<OpCase> cases = convolution_cases();
    cases.push_back({"batch_norm and pooling", {{3, 8, 8, 37}, {37}}, [](const Inputs& x) {
                         return average_pool(batch_norm(x[0], x[1], {x[1], x[0], true}).output);
                     }});
    for (const OpCase& op : cases) {
        const auto reference = run_op(*make_cpu_backend(Simd::scalar), op, values_for(op));
        for (const Simd simd : supported_simd())
            EXPECT_TRUE(run_op(*make_cpu_backend(simd, &threads), op, values_for(op)) == reference)
                << op.name << " on " << name(simd);
    }
}

TEST(BoardOps, ABoardsOutputsDoNotDependOnTheBatch) {
    Random random(1);
    const auto boards = random_floats(14 * 64 * 32, random);
    GradGraph graph;
    const Var w = graph.constant(random_floats(9 * 32 * 32, random), {3, 3, 32, 32});
    std::vector<float> together(boards.size());
    graph.read(convolve(graph.constant(boards, {14, 8, 8, 32}), w), together);
    std::vector<float> alone(64 * 32);
    graph.read(convolve(graph.constant(std::span(boards).last(alone.size()), {1, 8, 8, 32}), w), alone);
    EXPECT_TRUE(std::ranges::equal(alone, std::span(together).last(alone.size())));
}

TEST(BoardOps, FusedFinishesEqualTheirUnfusedComposition) {
    using Op = std::function<Var(const Inputs&, const Epilogue&)>;
    const Op convolution = [](const Inputs& x, const Epilogue& epilogue) { return convolve(x[0], x[1], epilogue); };
    const Op normalisation = [](const Inputs& x, const Epilogue& epilogue) {
        return batch_norm(x[0], x[1], epilogue).output;
    };
    const Shape boards{2, 8, 8, 18};
    for (const auto& entry :
         {std::pair{convolution, Shape{3, 3, 18, 18}}, {convolution, {1, 1, 18, 18}}, {normalisation, {18}}}) {
        const Op& op = entry.first;
        const std::vector<Shape> shapes{boards, entry.second, {18}, boards};
        const OpCase fused{"", shapes, [&](const Inputs& x) { return op(x, {x[2], x[3], true}); }};
        const OpCase unfused{"", shapes, [&](const Inputs& x) {
                                 return activate(reshape(add_bias(reshape(op(x, {}), {128, 18}), x[2]), boards) + x[3],
                                                 Activation::relu);
                             }};
        expect_all_near(run_op(cpu_backend(), fused, values_for(fused)),
                        run_op(cpu_backend(), unfused, values_for(fused)), 1e-4F);
    }
}

TEST(BoardOps, NormalisationSurvivesALargeMean) {
    std::vector<float> values(64, 10'000);
    std::fill_n(values.begin(), 32, 10'002.0F);
    GradGraph graph;
    std::array<float, 2> moments{};
    graph.read(batch_norm(graph.constant(values, {1, 8, 8, 1}), graph.constant(std::array{1.0F}, {1})).moments,
               moments);
    EXPECT_THAT(moments, testing::ElementsAre(10'001, 1));
}

TEST(BoardOps, ShapesThatDoNotFitAreRefused) {
    GradGraph graph;
    const auto zeros = [&](const Shape& shape) { return graph.constant(std::vector<float>(shape.size()), shape); };
    EXPECT_REFUSED(convolve(zeros({1, 8, 8, 2}), zeros({5, 5, 2, 2})), "do not fit");
    EXPECT_REFUSED(convolve(zeros({1, 8, 8, 2}), zeros({3, 3, 2, 2}), {zeros({3})}), "do not fit");
    EXPECT_REFUSED(batch_norm(zeros({1, 8, 8, 2}), zeros({3})), "do not fit");
    EXPECT_REFUSED(cross_entropy(zeros({4}), std::array{0U, 2U, 4U}, std::array{0U, 1U}), "outside its run");
}

}  // namespace chessrl::test
