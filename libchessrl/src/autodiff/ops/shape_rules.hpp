#pragma once

#include <chessrl/autodiff/ops.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>

namespace chessrl {

std::uint32_t largest_of(std::span<const std::uint32_t> indices);

/// Two operands in one shape: the smaller is broadcast to the larger. Throws if neither fits into the other.
std::pair<Var, Var> broadcast_together(const char* op, const Var& x, const Var& y);

/// A tensor of this shape, with zeros except where `block` moves elements of `x`, from index `from` on to index `to`
/// on.
Var move_block(const Var& x, std::size_t from, const StridedBlock& block, const Shape& shape, std::size_t to = 0);

/// Throws unless the operands are of one graph's current step and their shapes `fit`.
inline void require_fit(const char* op, bool fit, const Var& x, const Var& y) {
    graph_of(op, x)->check(op, y);
    if (!fit) fail("{}: the shapes {} and {} do not fit", op, x.shape.text(), y.shape.text());
}

inline void require_product(const char* op, const Var& a, const Var& b) {
    require_fit(op, a.shape.rank() == 2 && b.shape.rank() == 2 && a.shape[1] == b.shape[0], a, b);
}

inline void require_product(const char* op, const SparseVar& a, const Var& b) {
    require_product(op, Var{.graph = a.graph, .shape = {a.entries.rows.count, a.width}, .step = a.step}, b);
}

inline void require_bias(const char* op, const Var& matrix, const Var& bias) {
    require_fit(op, matrix.shape.rank() == 2 && bias.shape == Shape{matrix.shape[1]}, matrix, bias);
}

inline void require_segments(const char* op, std::span<const std::uint32_t> offsets, std::size_t size) {
    if (offsets.empty() || offsets.front() != 0 || offsets.back() != size || !std::ranges::is_sorted(offsets)) {
        fail("{}: the offsets must rise from 0 to {}", op, size);
    }
}

inline void require_below(const char* op, std::span<const std::uint32_t> indices, std::size_t size) {
    const std::uint32_t largest = largest_of(indices);
    if (!indices.empty() && largest >= size) fail("{}: index {} is outside a size of {}", op, largest, size);
}

}  // namespace chessrl
