#include "autodiff/ops/boards.hpp"

namespace chessrl {

Var plane_input(GradGraph& graph, std::span<const Plane> planes, std::size_t channels) {
    if (channels == 0 || planes.size() % channels != 0)
        fail("plane_input: {} planes are not boards of {}", planes.size(), channels);
    const std::size_t boards = planes.size() / channels;
    float* y = graph.scratch(planes.size() * board_cells);
    graph.backend().expand_planes(graph.upload(planes), y, boards, channels);
    return graph.record({boards, board_side, board_side, channels}, y, false, [](const float* /*dy*/) {});
}

}  // namespace chessrl
