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

/// The kernels take 8 x 8 boards, so a smaller one is padded with zeros, and the cells outside it are dropped again.
Var convolve_small_boards(const Var& x, const Var& w, const Epilogue& epilogue) {
    const Var padded = resize_boards(x, board_side, board_side);
    const Var sums = convolve(padded, w, {.bias = epilogue.bias, .relu = epilogue.relu && !epilogue.residual});
    const Var y = resize_boards(sums, x.shape[1], x.shape[2]);
    if (!epilogue.residual) return y;
    return epilogue.relu ? activate(y + *epilogue.residual, Activation::relu) : y + *epilogue.residual;
}

}  // namespace

Var convolve(const Var& x, const Var& w, const Epilogue& epilogue) {
    require_boards("convolve", x);
    const std::size_t side = w.shape[0];
    require_fit("convolve",
                (side == 1 || side == 3) && w.shape == Shape{side, side, x.shape[3], w.shape[3]} && w.size() > 0, x, w);
    GradGraph* graph = x.graph;
    const Convolution sizes{x.shape[0], w.shape[2], w.shape[3]};
    const Shape shape{sizes.boards, x.shape[1], x.shape[2], sizes.outputs};
    const EpilogueOperands last("convolve", {.graph = graph, .shape = shape, .step = x.step}, epilogue);
    if (side == 1) return convolve_cells(x, w, epilogue, shape);
    if (x.shape[1] * x.shape[2] < board_cells) return convolve_small_boards(x, w, epilogue);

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

}  // namespace chessrl
