#include "autodiff/ops/boards.hpp"

namespace chessrl {
namespace {

/// A 1 x 1 convolution is a dense layer on each cell.
Var convolve_cells(const Var& x, const Var& w, const Finish& finish, const Shape& shape) {
    const Var cells = reshape(x, {x.shape[0] * board_cells, x.shape[3]});
    const Var matrix = reshape(w, {w.shape[2], w.shape[3]});
    const Activation activation = finish.relu ? Activation::relu : Activation::identity;
    if (finish.bias && !finish.residual) return reshape(dense(cells, matrix, *finish.bias, activation), shape);
    const Var y = reshape(finish.bias ? dense(cells, matrix, *finish.bias) : matmul(cells, matrix), shape);
    return activate(finish.residual ? y + *finish.residual : y, activation);
}

}  // namespace

Var convolve(const Var& x, const Var& w, const Finish& finish) {
    require_boards("convolve", x);
    const std::size_t side = w.shape[0];
    require_fit("convolve",
                (side == 1 || side == 3) && w.shape == Shape{side, side, x.shape[3], w.shape[3]} && w.size() > 0, x, w);
    GradGraph* graph = x.graph;
    const Convolution sizes{x.shape[0], w.shape[2], w.shape[3]};
    const Shape shape{sizes.boards, board_side, board_side, sizes.outputs};
    const FinishOperands last("convolve", {.graph = graph, .shape = shape}, finish);
    if (side == 1) return convolve_cells(x, w, finish, shape);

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
