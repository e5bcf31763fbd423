#pragma once

#include <chessrl/autodiff/board_ops.hpp>

#include "autodiff/ops/shape_rules.hpp"

// What the ops on boards share.

namespace chessrl {

/// Two of the kernels' boards cover this many cells, where each gives up the one that lacks a neighbour.
inline constexpr std::size_t largest_board_side = 2 * (board_side - 1);

inline void require_boards(const char* op, const Var& x) {
    graph_of(op, x);
    if (x.shape.rank() != 4 || x.shape[1] > largest_board_side || x.shape[2] > largest_board_side || x.size() == 0)
        fail("{}: the shape {} is not [boards, ranks, files, channels] with at most {} ranks and files", op,
             x.shape.text(), largest_board_side);
}

/// The boards in another size. They keep their lower left corner, and new cells are zero.
inline Var resize_boards(const Var& x, std::size_t ranks, std::size_t files) {
    const Shape shape{x.shape[0], ranks, files, x.shape[3]};
    if (shape == x.shape) return x;
    const std::size_t old_row = x.shape[2] * x.shape[3];
    const std::size_t new_row = files * x.shape[3];
    return move_block(x, 0,
                      {{1, x.shape[0], std::min(ranks, x.shape[1]), std::min(old_row, new_row)},
                       {0, x.shape[1] * old_row, old_row, 1},
                       {0, ranks * new_row, new_row, 1}},
                      shape);
}

/// A `Var` without its shape, so that several fit into a backward step.
class Operand {
public:
    explicit Operand(const std::optional<Var>& x) {
        if (x) *this = {x->value, x->needs_gradient ? x->graph : nullptr, x->node, x->size()};
    }

    [[nodiscard]] const float* value() const { return value_; }
    [[nodiscard]] bool needs_gradient() const { return graph_ != nullptr; }
    /// Null if it needs none.
    [[nodiscard]] float* gradient() const {
        return needs_gradient()
                   ? graph_->gradient({.graph = graph_, .node = node_, .shape = {size_}, .step = graph_->step()})
                   : nullptr;
    }

private:
    Operand(const float* value, GradGraph* graph, std::uint32_t node, std::size_t size)
        : value_(value), graph_(graph), node_(node), size_(size) {}

    const float* value_ = nullptr;
    GradGraph* graph_ = nullptr;
    std::uint32_t node_ = 0;
    std::size_t size_ = 0;
};

/// An `Epilogue` that has been checked against the shape of `output`.
struct EpilogueOperands {
    EpilogueOperands(const char* op, const Var& output, const Epilogue& epilogue)
        : bias(epilogue.bias), residual(epilogue.residual), relu(epilogue.relu) {
        if (epilogue.bias)
            require_fit(op, epilogue.bias->shape == Shape{output.shape.sizes().back()}, output, *epilogue.bias);
        if (epilogue.residual) require_fit(op, epilogue.residual->shape == output.shape, output, *epilogue.residual);
    }

    [[nodiscard]] KernelEpilogue epilogue() const { return {bias.value(), residual.value(), relu}; }
    [[nodiscard]] bool needs_gradient() const { return bias.needs_gradient() || residual.needs_gradient(); }

    Operand bias;
    Operand residual;
    bool relu;
};

/// A convolution, with a batch normalisation if there is a scale, as one node on packed boards. It does nothing and
/// gives nothing if the device does not pack such boards, or if an operand is wrong, which the other ops then report.
std::optional<Normalised> convolve_packed(const Var& x, const Var& w, const std::optional<Var>& scale,
                                          const Epilogue& epilogue);

}  // namespace chessrl
