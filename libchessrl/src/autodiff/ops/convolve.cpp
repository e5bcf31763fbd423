#include "autodiff/ops/boards.hpp"

namespace chessrl {
namespace {

/// A 1 x 1 convolution is a dense layer on each cell.
Var convolve_cells(const Var& x, const Var& w, const Epilogue& epilogue, const Shape& shape) {
    const Var cells = reshape(x, {x.size() / x.shape[3], x.shape[3]});
    const Var matrix = reshape(w, {w.shape[2], w.shape[3]});
    const Activation activation = epilogue.relu ? Activation::relu : Activation::identity;
    if (epilogue.bias && !epilogue.residual) return reshape(dense(cells, matrix, *epilogue.bias, activation), shape);
    const Var y = reshape(epilogue.bias ? dense(cells, matrix, *epilogue.bias) : matmul(cells, matrix), shape);
    return activate(epilogue.residual ? y + *epilogue.residual : y, activation);
}

/// Along one axis of a board: how a window of the kernels' size covers it, or else one window at each end.
struct Windows {
    explicit Windows(std::size_t side)
        : count(side > board_side ? 2 : 1),
          length(std::min(side, board_side)),
          offset(side - length),
          kept((side + count - 1) / count),
          side(side) {}

    std::size_t count;
    /// The cells in a window, and how far the second starts after the first.
    std::size_t length;
    std::size_t offset;
    /// The results that are taken from the first window. The second gives the rest.
    std::size_t kept;
    std::size_t side;
};

/// Copies windows along axis 1 or 2 of boards [boards, ranks, files, channels] into boards of their own. A short one is
/// padded with zeros.
Var into_windows(const Var& x, std::size_t axis) {
    const Windows windows(x.shape[axis]);
    const std::size_t rows = axis == 2 ? x.shape[1] : 1;
    const std::size_t cell = x.size() / x.shape[0] / rows / windows.side;
    const std::size_t old_row = windows.side * cell;
    const std::size_t new_row = board_side * cell;
    return move_block(x, 0,
                      {{x.shape[0], windows.count, rows, windows.length * cell},
                       {rows * old_row, windows.offset * cell, old_row, 1},
                       {windows.count * rows * new_row, rows * new_row, new_row, 1}},
                      {x.shape[0] * windows.count, axis == 1 ? board_side : x.shape[1],
                       axis == 2 ? board_side : x.shape[2], x.shape[3]});
}

/// Joins them again into boards with this `side`.
Var from_windows(const Var& y, std::size_t axis, std::size_t side) {
    const Windows windows(side);
    const std::size_t boards = y.shape[0] / windows.count;
    const std::size_t rows = axis == 2 ? y.shape[1] : 1;
    const std::size_t cell = y.size() / y.shape[0] / rows / board_side;
    const std::size_t window = rows * board_side * cell;
    const auto part = [&](std::size_t from, std::size_t to, std::size_t cells) {
        return move_block(y, from,
                          {{1, boards, rows, cells * cell},
                           {0, windows.count * window, board_side * cell, 1},
                           {0, rows * side * cell, side * cell, 1}},
                          {boards, axis == 1 ? side : y.shape[1], axis == 2 ? side : y.shape[2], y.shape[3]}, to);
    };
    const Var first = part(0, 0, windows.kept);
    if (windows.count == 1) return first;
    return first + part(window + (windows.kept - windows.offset) * cell, windows.kept * cell, side - windows.kept);
}

/// The kernels take 8 x 8 boards. A smaller one is padded with zeros, and a larger one is cut into windows that
/// overlap, so that each cell has all its neighbours in one of them.
Var convolve_other_size(const Var& x, const Var& w, const Epilogue& epilogue) {
    const bool is_small = x.shape[1] <= board_side && x.shape[2] <= board_side;
    const Var windows = is_small ? resize_boards(x, board_side, board_side) : into_windows(into_windows(x, 1), 2);
    const Var sums = convolve(windows, w, {.bias = epilogue.bias, .relu = epilogue.relu && !epilogue.residual});
    const Var y = is_small ? resize_boards(sums, x.shape[1], x.shape[2])
                           : from_windows(from_windows(sums, 2, x.shape[2]), 1, x.shape[1]);
    if (!epilogue.residual) return y;
    return epilogue.relu ? activate(y + *epilogue.residual, Activation::relu) : y + *epilogue.residual;
}

}  // namespace

Var convolve(const Var& x, const Var& w, const Epilogue& epilogue) {
    if (const auto packed = convolve_packed(x, w, std::nullopt, epilogue)) return packed->output;
    require_boards("convolve", x);
    const std::size_t side = w.shape[0];
    require_fit("convolve",
                (side == 1 || side == 3) && w.shape == Shape{side, side, x.shape[3], w.shape[3]} && w.size() > 0, x, w);
    GradGraph* graph = x.graph;
    const Convolution sizes{x.shape[0], w.shape[2], w.shape[3]};
    const Shape shape{sizes.boards, x.shape[1], x.shape[2], sizes.outputs};
    const EpilogueOperands last("convolve", {.graph = graph, .shape = shape, .step = x.step}, epilogue);
    if (side == 1) return convolve_cells(x, w, epilogue, shape);
    if (x.shape[1] != board_side || x.shape[2] != board_side) return convolve_other_size(x, w, epilogue);

    const std::size_t size = shape.size();
    float* y = graph->scratch(size);
    graph->backend().convolve(sizes, x.value, w.value, last.epilogue(), y);
    const bool trained = x.needs_gradient || w.needs_gradient || last.needs_gradient();
    return graph->record(shape, y, trained, [=, input = Operand(x), weights = Operand(w)](const float* dy) {
        Backend& backend = graph->backend();
        if (last.relu) {
            float* before = graph->scratch(size);
            backend.activate_backward(Activation::relu, y, dy, before, false, size);
            dy = before;
        }
        if (float* bias = last.bias.gradient()) backend.sum_rows(dy, bias, size / sizes.outputs, sizes.outputs);
        if (float* residual = last.residual.gradient()) backend.combine(1, dy, 1, residual, residual, size);
        backend.convolve_backward(sizes, input.value(), weights.value(), dy, input.gradient(), weights.gradient());
    });
}

Normalised convolve_normalised(const Var& x, const Var& w, const Var& scale, const Epilogue& epilogue) {
    if (const auto packed = convolve_packed(x, w, scale, epilogue)) return *packed;
    return batch_norm(convolve(x, w), scale, epilogue);
}

}  // namespace chessrl
