#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var log_softmax(const Var& x, std::span<const std::uint32_t> offsets) {
    require_segments("log_softmax", offsets, x.size());
    GradGraph* graph = graph_of("log_softmax", x);
    const Segments segments{offsets.size() - 1, graph->upload(offsets)};
    float* y = graph->scratch(x.size());
    float* scratch = graph->scratch(x.size());
    graph->backend().log_softmax(segments, x.value, y, scratch);
    return graph->record(x.shape, y, x.needs_gradient, [=](const float* dy) {
        graph->backend().log_softmax_backward(segments, y, dy, graph->gradient(x), scratch);
    });
}

}  // namespace chessrl
