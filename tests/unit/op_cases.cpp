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

std::vector<OpCase> op_cases(Backend& backend) {
    static constexpr std::array<std::uint32_t, 5> offsets{0, 1, 1, 20, 37};
    const auto pattern =
        std::make_shared<SparsePattern>(std::array{0U, 2U, 2U, 3U, 5U}, std::array{0U, 2U, 1U, 1U, 2U}, 3, backend);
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
         [pattern](const Inputs& x) { return sparse_layer(x[0], *pattern, x[1], x[2], Activation::relu); }},
        {"sparse_layer of one sample",
         {{3, 1}, {5}, {4}},
         [pattern](const Inputs& x) { return sparse_layer(x[0], *pattern, x[1], x[2], Activation::tanh); }},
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
        {"convolve on a small board",
         {{2, 3, 5, 2}, {3, 3, 2, 3}, {3}, {2, 3, 5, 3}},
         [](const Inputs& x) { return convolve(0.05F * x[0], 0.3F * x[1], {0.1F * x[2], 0.1F * x[3]}); }},
        {"average_pool on a small board", {{2, 6, 7, 3}}, [](const Inputs& x) { return average_pool(x[0]); }},
        {"batch_norm of rows", {{9, 3}, {3}}, [](const Inputs& x) { return batch_norm(x[0], x[1]).output; }},
        {"log and sqrt", {{21}}, [](const Inputs& x) { return log(x[0] + 1.5F) * sqrt(2 - x[0]); }},
        {"abs and clamp", {{37}}, [](const Inputs& x) { return abs(x[0]) + 3 * clamp(x[0], -0.3F, 0.6F); }},
        {"divide", {{2, 19}, {19}}, [](const Inputs& x) { return x[0] / (x[1] + 2) + 1 / (3 + x[0]); }},
        {"broadcast", {{2, 3, 2, 17}, {2, 1, 1, 17}, {3, 1, 1}}, [](const Inputs& x) { return x[2] - x[0] * x[1]; }},
        {"sum along an axis",
         {{3, 2, 19}},
         [](const Inputs& x) { return (x[0] - mean(x[0], 2)) * sum(x[0], 0) - mean(x[0]); }},
        {"slice and concat", {{3, 19}, {3, 2}}, [](const Inputs& x) { return concat(x[1], slice(x[0], 1, 17)); }},
        {"layer_norm", {{3, 18}, {18}, {18}}, [](const Inputs& x) { return layer_norm(x[0], x[1], x[2]); }},
        {"select_bucket", {{2, 6}}, [](const Inputs& x) { return select_bucket(x[0], 3, std::array{2U, 0U}); }},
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

static OpCase convolution_case(std::size_t boards, std::size_t inputs, std::size_t outputs) {
    return {fmt::format("{} boards, {} to {}", boards, inputs, outputs),
            {{boards, 8, 8, inputs}, {3, 3, inputs, outputs}},
            [](const Inputs& x) { return convolve(x[0], x[1]); }};
}

std::vector<OpCase> convolution_cases() {
    return {convolution_case(1, 32, 80), convolution_case(2, 16, 16), convolution_case(1, 19, 7),
            convolution_case(26, 5, 21), convolution_case(3, 16, 70)};
}

double relative_error(std::span<const float> values, std::span<const float> expected) {
    double errors = 0;
    double squares = 1e-30;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        errors += (values[i] - expected[i]) * (values[i] - expected[i]);
        squares += expected[i] * expected[i];
    }
    return std::sqrt(errors / squares);
}

void expect_all_near(const std::vector<std::vector<float>>& results, const std::vector<std::vector<float>>& expected,
                     float tolerance) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
        for (std::size_t j = 0; j < expected[i].size(); ++j)
            ASSERT_NEAR(results[i][j], expected[i][j], tolerance * (1 + std::abs(expected[i][j]))) << i << ", " << j;
    }
}

}  // namespace chessrl::test
