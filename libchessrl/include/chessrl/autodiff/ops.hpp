#pragma once

#include <chessrl/autodiff/graph.hpp>
#include <chessrl/autodiff/sparse_batch.hpp>

// The ops of GradGraph. Each throws an `Error` that names it when its shapes do not fit.

namespace chessrl {

/// A `SparseBatch` on a graph's device. It takes no gradient.
struct SparseVar {
    GradGraph* graph = nullptr;
    SparseRows entries;
    std::size_t width = 0;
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

/// a x + b y, for equal shapes.
Var combine(float a, const Var& x, float b, const Var& y);
inline Var operator+(const Var& x, const Var& y) { return combine(1, x, 1, y); }
inline Var operator-(const Var& x, const Var& y) { return combine(1, x, -1, y); }
Var operator*(float a, const Var& x);
/// Element by element, for equal shapes.
Var operator*(const Var& x, const Var& y);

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

/// The log-softmax within each run [offsets[i], offsets[i + 1]) of the elements. The runs must cover them all.
Var log_softmax(const Var& x, std::span<const std::uint32_t> offsets);

/// The mean over the runs of the cross-entropy of their softmax, each against one of its elements, counted from the
/// start of `logits`. With each position's legal moves as a run, all other moves are masked out.
Var cross_entropy(const Var& logits, std::span<const std::uint32_t> offsets, std::span<const std::uint32_t> targets);
/// The mean of (x - target)^2.
Var squared_error(const Var& x, const Var& target);
/// The mean cross-entropy of sigmoid(logits) against constant targets in [0, 1].
Var logistic_loss(const Var& logits, const Var& targets);

}  // namespace chessrl
