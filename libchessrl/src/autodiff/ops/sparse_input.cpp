#include <chessrl/core/isa.hpp>

#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

SparseVar sparse_input(GradGraph& graph, const SparseBatch& batch, std::size_t width) {
    require_segments("sparse_input", batch.offsets, batch.columns.size());
    if (!batch.values.empty() && batch.values.size() != batch.columns.size()) {
        fail("sparse_input: {} values for {} entries", batch.values.size(), batch.columns.size());
    }
    const std::uint32_t largest = isa::run([&] {
        std::uint32_t most = 0;
        for (const std::uint32_t column : batch.columns) most = std::max(most, column);
        return most;
    });
    if (largest >= width) fail("sparse_input: column {} is outside a width of {}", largest, width);

    SparseRows entries;
    entries.rows = {batch.rows(), graph.upload<std::uint32_t>(batch.offsets)};
    entries.columns = graph.upload<std::uint32_t>(batch.columns);
    if (!batch.values.empty()) entries.values = graph.upload<float>(batch.values);
    return {&graph, entries, width};
}

}  // namespace chessrl
