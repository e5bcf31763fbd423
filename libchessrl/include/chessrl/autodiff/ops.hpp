#pragma once

#include <chessrl/autodiff/detail/graph.hpp>
#include <chessrl/autodiff/detail/sparse_batch.hpp>

#include <optional>

// The ops of GradGraph. Each throws an `Error` that names it when its shapes do not fit.
//
// The arithmetic operators work element by element. If their shapes differ, the smaller operand is repeated to fill the
// larger, as `broadcast` does.

namespace chessrl {

/// A `SparseBatch` on a graph's device. It takes no gradient.
struct SparseVar {
    GradGraph* graph = nullptr;
    SparseRows entries;
    std::size_t width = 0;
    /// As in `Var`.
    std::uint32_t step = 0;
};

/// Copies in a batch whose columns are all below `width`.
SparseVar sparse_input(GradGraph& graph, const SparseBatch& batch, std::size_t width);

/// Copies in the same batch as a dense constant [width, rows], with a column for each row.
Var transposed_input(GradGraph& graph, const SparseBatch& batch, std::size_t width);

/// activation(x w + bias) as one node, for x [n, in], w [in, out] and bias [out].
Var dense(const Var& x, const Var& w, const Var& bias, Activation activation = Activation::identity);
/// The same for a sparse x. Its cost follows the number of entries.
Var dense(const SparseVar& x, const Var& w, const Var& bias, Activation activation = Activation::identity);

/// Applies a layer of the step's parameters.
template <class Input>
Var dense(const Input& x, const Layer& layer, Activation activation = Activation::identity) {
    const Var w = x.graph->parameter(layer.weight);
    return dense(x, w, x.graph->parameter(layer.bias), activation);
}

/// Where a sparse matrix [outputs, inputs] has its entries, kept on a device from step to step.
class SparsePattern {
public:
    /// Row i has the `columns` [offsets[i], offsets[i + 1]), each below `inputs`.
    SparsePattern(std::span<const std::uint32_t> offsets, std::span<const std::uint32_t> columns, std::size_t inputs,
                  Backend& backend = cpu_backend());

    [[nodiscard]] std::size_t inputs() const { return inputs_; }
    [[nodiscard]] std::size_t outputs() const { return offsets_.size() - 1; }
    [[nodiscard]] std::size_t entries() const { return columns_.size(); }
    /// The matrix that has these values, in device memory, at its entries.
    [[nodiscard]] SparseRows with(const float* values) const;

private:
    Buffer offsets_;
    Buffer columns_;
    std::size_t inputs_;
};

/// activation(w x + bias) for sparse weights: w [entries] holds the values of `pattern`, which must outlive the step.
/// Samples are columns here, so that they share each weight: x is [inputs, n], and the result [outputs, n].
Var sparse_layer(const Var& x, const SparsePattern& pattern, const Var& w, const Var& bias, Activation activation);

/// a [m, k] times b [k, n].
Var matmul(const Var& a, const Var& b);
/// With rows of ones, each output row is the sum of some rows of b: an embedding.
Var matmul(const SparseVar& a, const Var& b);
/// Adds bias [n] to each row of x [m, n].
Var add_bias(const Var& x, const Var& bias);
Var activate(const Var& x, Activation activation);

inline Var exp(const Var& x) { return activate(x, Activation::exp); }
inline Var log(const Var& x) { return activate(x, Activation::log); }
inline Var sqrt(const Var& x) { return activate(x, Activation::sqrt); }
/// Its slope at 0 is 0.
Var abs(const Var& x);
/// Holds x within [low, high]. No gradient passes at the ends or beyond them.
Var clamp(const Var& x, float low, float high);

/// a x + b y.
Var combine(float a, const Var& x, float b, const Var& y);
inline Var operator+(const Var& x, const Var& y) { return combine(1, x, 1, y); }
inline Var operator-(const Var& x, const Var& y) { return combine(1, x, -1, y); }
Var operator*(const Var& x, const Var& y);
inline Var operator/(const Var& x, const Var& y) { return x * activate(y, Activation::reciprocal); }

Var operator*(float a, const Var& x);
Var operator+(const Var& x, float a);
inline Var operator*(const Var& x, float a) { return a * x; }
inline Var operator+(float a, const Var& x) { return x + a; }
inline Var operator-(const Var& x) { return -1 * x; }
inline Var operator-(const Var& x, float a) { return x + -a; }
inline Var operator-(float a, const Var& x) { return -x + a; }
inline Var operator/(const Var& x, float a) { return (1 / a) * x; }
inline Var operator/(float a, const Var& x) { return a * activate(x, Activation::reciprocal); }

/// Repeats x to fill `shape`. The two are aligned at their last dimension, and each of x's must be equal or 1.
Var broadcast(const Var& x, const Shape& shape);
/// `count` columns of the last dimension, from `first` on.
Var slice(const Var& x, std::size_t first, std::size_t count);
/// Joins two tensors along their last dimension.
Var concat(const Var& x, const Var& y);
/// Each row of x [rows, buckets * width] keeps only the `width` columns of its own bucket.
Var select_bucket(const Var& x, std::size_t buckets, std::span<const std::uint32_t> bucket_of);

/// Layer normalisation (Ba, Kiros and Hinton) over the last dimension, times `scale`, plus `bias`.
Var layer_norm(const Var& x, const Var& scale, const Var& bias);

/// The first layer of an efficiently updatable network. `views` has two rows for each position, and each goes through
/// w [inputs, units], `bias` and the activation. The result has a row for each position, with both views' numbers.
Var perspective_units(const SparseBatch& views, const Var& w, const Var& bias, UnitActivation activation);
/// A plain network as one node, without its last bias: those numbers times the position's own column of output
/// [numbers, buckets]. The result is [positions, 1]. `shared` is added to w as `add_to_each_block` does.
Var perspective_layers(const SparseBatch& views, const Var& w, const Var& bias, const Var& output,
                       std::span<const std::uint32_t> bucket_of, const std::optional<Var>& shared = {},
                       UnitActivation activation = UnitActivation::screlu);
/// Adds `block` [rows, columns] to each run of that many rows of x [any multiple of rows, columns].
Var add_to_each_block(const Var& x, const Var& block);

/// The same elements in another shape. It adds no node.
Var reshape(const Var& x, const Shape& shape);
/// The elements at `indices`, counted in row-major order, as a vector.
Var gather(const Var& x, std::span<const std::uint32_t> indices);
/// For each i, the dot product of row rows_a[i] of a and row rows_b[i] of b. A row is the last dimension.
Var pair_products(const Var& a, std::span<const std::uint32_t> rows_a, const Var& b,
                  std::span<const std::uint32_t> rows_b);
/// Compensated, over all elements.
Var sum(const Var& x);
Var mean(const Var& x);
/// Along one axis, whose size becomes 1, so that the result broadcasts against x.
Var sum(const Var& x, std::size_t axis);
Var mean(const Var& x, std::size_t axis);

/// The log-softmax within each run [offsets[i], offsets[i + 1]) of the elements. The runs must cover them all.
Var log_softmax(const Var& x, std::span<const std::uint32_t> offsets);

/// The mean over the runs of the cross-entropy of their softmax, each against one of its elements, counted from the
/// start of `logits`. With each position's legal moves as a run, all other moves are masked out.
Var cross_entropy(const Var& logits, std::span<const std::uint32_t> offsets, std::span<const std::uint32_t> targets);
/// The mean of (x - target)^2.
Var squared_error(const Var& x, const Var& target);
/// The mean cross-entropy of sigmoid(logits) against constant targets in [0, 1].
Var logistic_loss(const Var& logits, const Var& targets);
/// The same for each logit, with no mean taken.
Var logistic_losses(const Var& logits, const Var& targets);

}  // namespace chessrl
