#include "autodiff/ops/boards.hpp"

namespace chessrl {
namespace {

/// Whether the batch and the weights are of the kind that the fused kernels take.
bool suits_fused_kernels(const SparseBatch& views, const Var& w) {
    // Below this many positions, packing the weights costs more than it saves.
    constexpr std::size_t least_positions = 64;
    if (!views.values.empty() || views.rows() < 2 * least_positions || w.shape[1] % PerspectiveLayers::strip != 0 ||
        w.shape[0] > PerspectiveLayers::max_inputs)
        return false;
    for (std::size_t row = 0; row < views.rows(); row += 2) {
        const std::size_t pieces = views.offsets[row + 1] - views.offsets[row];
        if (pieces > PerspectiveLayers::max_entries || views.offsets[row + 2] - views.offsets[row + 1] != pieces)
            return false;
    }
    return true;
}

void require_blocks(const char* op, const Var& x, const Var& block) {
    require_fit(op,
                x.shape.rank() == 2 && block.shape.rank() == 2 && block.size() > 0 && x.shape[1] == block.shape[1] &&
                    x.shape[0] % block.shape[0] == 0,
                x, block);
}

}  // namespace

Var add_to_each_block(const Var& x, const Var& block) {
    require_blocks("add_to_each_block", x, block);
    return reshape(add_bias(reshape(x, {x.size() / block.size(), block.size()}), reshape(block, {block.size()})),
                   x.shape);
}

Var select_bucket(const Var& x, std::size_t buckets, std::span<const std::uint32_t> bucket_of) {
    graph_of("select_bucket", x);
    if (x.shape.rank() != 2 || buckets == 0 || x.shape[1] % buckets != 0 || x.shape[0] != bucket_of.size())
        fail("select_bucket: the shape {} is not {} rows of {} buckets", x.shape.text(), bucket_of.size(), buckets);
    require_below("select_bucket", bucket_of, buckets);
    if (buckets == 1) return x;
    const std::size_t width = x.shape[1] / buckets;
    thread_local std::vector<std::uint32_t> indices;
    indices.clear();
    for (std::size_t row = 0; row < bucket_of.size(); ++row) {
        for (std::size_t i = 0; i < width; ++i)
            indices.push_back(static_cast<std::uint32_t>((row * buckets + bucket_of[row]) * width + i));
    }
    return reshape(gather(x, indices), {bucket_of.size(), width});
}

Var perspective_units(const SparseBatch& views, const Var& w, const Var& bias, UnitActivation activation) {
    require_bias("perspective_units", w, bias);
    const std::size_t half = w.shape[1] / 2;
    const bool is_pairwise = activation == UnitActivation::pairwise;
    if (views.rows() % 2 != 0 || (is_pairwise && w.shape[1] % 2 != 0))
        fail("perspective_units: {} rows of {} units do not come in pairs", views.rows(), w.shape[1]);
    Var units =
        dense(sparse_input(*w.graph, views, w.shape[0]), w, bias,
              activation == UnitActivation::screlu ? Activation::squared_clipped_relu : Activation::clipped_relu);
    if (is_pairwise) {
        const Var first_half = slice(units, 0, half);
        units = first_half * slice(units, half, half);
    }
    return reshape(units, {views.rows() / 2, 2 * units.shape[1]});
}

Var perspective_layers(const SparseBatch& views, const Var& w, const Var& bias, const Var& output,
                       std::span<const std::uint32_t> bucket_of, const std::optional<Var>& shared,
                       UnitActivation activation) {
    constexpr const char* op = "perspective_layers";
    if (shared) require_blocks(op, w, *shared);
    require_bias(op, w, bias);
    const std::size_t numbers = activation == UnitActivation::pairwise ? w.shape[1] : 2 * w.shape[1];
    require_fit(op, output.shape.rank() == 2 && output.shape[0] == numbers && output.shape[1] <= UINT16_MAX, w, output);
    const std::size_t positions = bucket_of.size();
    if (views.rows() != 2 * positions)
        fail("{}: {} rows are not two for each of {} positions", op, views.rows(), positions);
    require_below(op, bucket_of, output.shape[1]);
    GradGraph* graph = w.graph;

    const bool trained = w.needs_gradient;
    const bool trained_alike = bias.needs_gradient == trained && output.needs_gradient == trained &&
                               (!shared || shared->needs_gradient == trained);
    if (trained_alike && graph->backend().on_host() && suits_fused_kernels(views, w)) {
        const PerspectiveLayers layers{sparse_input(*graph, views, w.shape[0]).entries,
                                       w.shape[1],
                                       w.value,
                                       bias.value,
                                       output.value,
                                       output.shape[1],
                                       graph->upload(bucket_of),
                                       graph->scratch(positions * 2 * w.shape[1]),
                                       graph->scratch(views.columns.size() + 3 * positions),
                                       shared ? shared->value : nullptr,
                                       shared ? shared->shape[0] : 0,
                                       activation};
        float* y = graph->scratch(positions);
        const std::array operands{Operand(w), Operand(bias), Operand(output), Operand(shared)};
        if (graph->backend().perspective_layers(layers, y)) {
            return graph->record({positions, 1}, y, trained, [=](const float* dy) {
                graph->backend().perspective_layers_backward(layers, dy, operands[0].gradient(), operands[1].gradient(),
                                                             operands[2].gradient(), operands[3].gradient());
            });
        }
    }
    const Var units = perspective_units(views, shared ? add_to_each_block(w, *shared) : w, bias, activation);
    return select_bucket(matmul(units, output), output.shape[1], bucket_of);
}

}  // namespace chessrl
