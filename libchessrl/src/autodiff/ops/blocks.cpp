// The ops that only move elements about. Each describes the move as a `StridedBlock`, and its gradient is the same
// move backwards.

#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {
namespace {

StridedBlock reversed(StridedBlock block) {
    std::swap(block.from, block.to);
    return block;
}

/// Whether `small`, aligned at its last dimension, has the size of `large` or 1 in each.
bool broadcasts_to(const Shape& small, const Shape& large) {
    if (small.rank() > large.rank()) return false;
    return std::ranges::equal(small.sizes(), large.sizes().last(small.rank()),
                              [](std::size_t own, std::size_t wanted) { return own == wanted || own == 1; });
}

/// The move that repeats a tensor of shape `small` to fill one of shape `large`.
StridedBlock repetition(const Shape& small, const Shape& large) {
    StridedBlock block{{1, 1, 1, 1}, {}, {}};
    std::size_t from = 1;
    std::size_t to = 1;
    for (std::size_t back = 1; back <= large.rank(); ++back) {
        const std::size_t size = large[large.rank() - back];
        const std::size_t own = back <= small.rank() ? small[small.rank() - back] : 1;
        block.sizes[4 - back] = size;
        block.from[4 - back] = own == size ? from : 0;
        block.to[4 - back] = to;
        from *= own;
        to *= size;
    }
    return block;
}

Shape with_size(const Shape& shape, std::size_t axis, std::size_t size) {
    std::array<std::size_t, Shape::max_rank> sizes{};
    std::ranges::copy(shape.sizes(), sizes.begin());
    sizes[axis] = size;
    return Shape(std::span(sizes).first(shape.rank()));
}

std::size_t last_size(const char* op, const Var& x) {
    graph_of(op, x);
    if (x.shape.rank() == 0 || x.size() == 0) fail("{}: the shape {} has no rows", op, x.shape.text());
    return x.shape.sizes().back();
}

}  // namespace

Var move_block(const Var& x, std::size_t from, const StridedBlock& block, const Shape& shape, std::size_t to) {
    GradGraph* graph = x.graph;
    float* y = graph->scratch(shape.size());
    graph->backend().fill(y, 0, shape.size());
    graph->backend().add_block(block, x.value + from, y + to);
    return graph->record(shape, y, x.needs_gradient, [=](const float* dy) {
        graph->backend().add_block(reversed(block), dy + to, graph->gradient(x) + from);
    });
}

Var broadcast(const Var& x, const Shape& shape) {
    graph_of("broadcast", x);
    if (!broadcasts_to(x.shape, shape))
        fail("broadcast: the shape {} does not fit into {}", x.shape.text(), shape.text());
    if (x.size() == shape.size()) return reshape(x, shape);
    return move_block(x, 0, repetition(x.shape, shape), shape);
}

std::pair<Var, Var> broadcast_together(const char* op, const Var& x, const Var& y) {
    const bool into_x = broadcasts_to(y.shape, x.shape);
    require_fit(op, into_x || broadcasts_to(x.shape, y.shape), x, y);
    return into_x ? std::pair(x, broadcast(y, x.shape)) : std::pair(broadcast(x, y.shape), y);
}

Var sum(const Var& x, std::size_t axis) {
    graph_of("sum", x);
    if (axis >= x.shape.rank()) fail("sum: the shape {} has no axis {}", x.shape.text(), axis);
    const Shape shape = with_size(x.shape, axis, 1);
    return move_block(x, 0, reversed(repetition(shape, x.shape)), shape);
}

Var mean(const Var& x, std::size_t axis) {
    const Var total = sum(x, axis);
    if (x.size() == 0) fail("mean: the tensor is empty");
    return total / static_cast<float>(x.shape[axis]);
}

Var slice(const Var& x, std::size_t first, std::size_t count) {
    const std::size_t width = last_size("slice", x);
    if (first > width || count > width - first)
        fail("slice: {} columns from {} do not fit the shape {}", count, first, x.shape.text());
    return move_block(x, first, {{1, 1, x.size() / width, count}, {0, 0, width, 1}, {0, 0, count, 1}},
                      with_size(x.shape, x.shape.rank() - 1, count));
}

Var concat(const Var& x, const Var& y) {
    const std::size_t left = last_size("concat", x);
    const std::size_t right = last_size("concat", y);
    const std::size_t axis = x.shape.rank() - 1;
    require_fit("concat", with_size(x.shape, axis, right) == y.shape, x, y);
    GradGraph* graph = x.graph;
    const std::size_t rows = x.size() / left;
    const auto part = [=](std::size_t width) -> StridedBlock {
        return {{1, 1, rows, width}, {0, 0, width, 1}, {0, 0, left + right, 1}};
    };
    const Shape shape = with_size(x.shape, axis, left + right);
    float* out = graph->scratch(shape.size());
    graph->backend().fill(out, 0, shape.size());
    graph->backend().add_block(part(left), x.value, out);
    graph->backend().add_block(part(right), y.value, out + left);
    return graph->record(shape, out, x.needs_gradient || y.needs_gradient, [=](const float* dy) {
        if (x.needs_gradient) graph->backend().add_block(reversed(part(left)), dy, graph->gradient(x));
        if (y.needs_gradient) graph->backend().add_block(reversed(part(right)), dy + left, graph->gradient(y));
    });
}

}  // namespace chessrl
