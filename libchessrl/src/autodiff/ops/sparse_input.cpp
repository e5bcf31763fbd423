#include <chessrl/core/detail/isa.hpp>

#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

std::uint32_t largest_of(std::span<const std::uint32_t> indices) {
    return isa::run([indices] {
        std::uint32_t most = 0;
        for (const std::uint32_t index : indices) most = std::max(most, index);
        return most;
    });
}

SparseVar sparse_input(GradGraph& graph, const SparseBatch& batch, std::size_t width) {
    require_segments("sparse_input", batch.offsets, batch.columns.size());
    if (!batch.values.empty() && batch.values.size() != batch.columns.size()) {
        fail("sparse_input: {} values for {} entries", batch.values.size(), batch.columns.size());
    }
    require_below("sparse_input", batch.columns, width);

    SparseRows entries{.rows = {}, .width = width};
    entries.rows = {batch.rows(), graph.upload<std::uint32_t>(batch.offsets)};
    entries.columns = graph.upload<std::uint32_t>(batch.columns);
    if (!batch.values.empty()) entries.values = graph.upload<float>(batch.values);
    return {&graph, entries, width, graph.step()};
}

Var transposed_input(GradGraph& graph, const SparseBatch& batch, std::size_t width) {
    const SparseVar input = sparse_input(graph, batch, width);
    float* dense = graph.scratch(width * batch.rows());
    graph.backend().fill(dense, 0, width * batch.rows());
    graph.backend().add_transposed(input.entries, dense);
    return graph.record({width, batch.rows()}, dense, false, [](const float*) {});
}

}  // namespace chessrl
