#include "autodiff/ops/boards.hpp"

namespace chessrl {

Var plane_input(GradGraph& graph, std::span<const Plane> planes, std::size_t channels, std::size_t ranks,
                std::size_t files) {
    if (ranks < 1 || ranks > largest_board_side || files < 1 || files > largest_board_side)
        fail("plane_input: a board cannot have {} ranks and {} files", ranks, files);
    const std::size_t words = plane_words(ranks, files);
    if (channels == 0 || planes.size() % (words * channels) != 0)
        fail("plane_input: {} planes are not boards of {}", planes.size(), words * channels);
    const std::size_t boards = planes.size() / (words * channels);
    float* y = graph.scratch(planes.size() * board_cells);
    graph.backend().expand_planes(graph.upload(planes), y, boards * words, channels);
    const Var whole =
        graph.record({boards * words, board_side, board_side, channels}, y, false, [](const float* /*dy*/) {});
    if (ranks == board_side && files == board_side) return whole;
    const std::size_t row = files * channels;
    return move_block(whole, 0,
                      {{1, boards, ranks, row},
                       {0, words * board_cells * channels, std::max(files, board_side) * channels, 1},
                       {0, ranks * row, row, 1}},
                      {boards, ranks, files, channels});
}

}  // namespace chessrl
