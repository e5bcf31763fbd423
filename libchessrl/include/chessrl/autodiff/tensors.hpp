#pragma once

#include <chessrl/autodiff/detail/graph.hpp>
#include <chessrl/core/detail/tensor.hpp>

// GradGraph's edge in xtensor's terms. It is a header of its own because xtensor is slow to compile.

namespace chessrl {

inline Shape shape_of(const Tensor& tensor) { return Shape(std::span(tensor.shape().data(), tensor.dimension())); }

/// Uninitialised.
inline Tensor make_tensor(const Shape& shape) {
    return Tensor::from_shape(std::vector<std::size_t>(shape.sizes().begin(), shape.sizes().end()));
}

inline Var constant(GradGraph& graph, const Tensor& tensor) {
    return graph.constant({tensor.data(), tensor.size()}, shape_of(tensor));
}

inline Var variable(GradGraph& graph, const Tensor& tensor) {
    return graph.variable({tensor.data(), tensor.size()}, shape_of(tensor));
}

inline Tensor value_of(const Var& x) {
    Tensor tensor = make_tensor(x.shape);
    x.graph->read(x, {tensor.data(), tensor.size()});
    return tensor;
}

inline Tensor gradient_of(const Var& x) {
    Tensor tensor = make_tensor(x.shape);
    x.graph->read_gradient(x, {tensor.data(), tensor.size()});
    return tensor;
}

/// One parameter's part of a buffer of weights or gradients.
inline Tensor tensor_of(const Buffer& buffer, const Parameter& parameter) {
    Tensor tensor = make_tensor(parameter.shape);
    buffer.download({tensor.data(), tensor.size()}, parameter.offset);
    return tensor;
}

}  // namespace chessrl
