#include "autodiff/ops/boards.hpp"

namespace chessrl {

Var plane_input(GradGraph& graph, std::span<const Plane> planes, std::size_t channels, std::size_t ranks,
                std::size_t files) {
    if (ranks < 1 || ranks > board_side || files < 1 || files > board_side)
        fail("plane_input: a board cannot have {} ranks and {} files", ranks, files);
    if (channels == 0 || planes.size() % channels != 0)
        fail("plane_input: {} planes are not boards of {}", planes.size(), channels);
    const std::size_t boards = planes.size() / channels;
    float* y = graph.scratch(planes.size() * board_cells);
    graph.backend().expand_planes(graph.upload(planes), y, boards, channels);
    const Var whole = graph.record({boards, board_side, board_side, channels}, y, false, [](const float* /*dy*/) {});
    return resize_boards(whole, ranks, files);
}

}  // namespace chessrl
