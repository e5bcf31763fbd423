#pragma once

#include <chessrl/autodiff/tensors.hpp>
#include <chessrl/models/detail/model.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

// Models and encoded positions in xtensor's terms. It is a header of its own because xtensor is slow to compile.

namespace chessrl {

/// A copy of one of a model's float tensors. Throws if it has none of this name.
inline Tensor tensor_of(const Model& model, const std::string& name) {
    const Shape& shape = model.file.at(name).shape;
    Tensor tensor = make_tensor(shape);
    std::ranges::copy(model.file.get<float>(name, shape), tensor.data());
    return tensor;
}

/// A batch as the network sees it: [positions, views * inputs], or [positions, planes, ranks, files].
inline Tensor tensor_of(const Encoding& encoding, const InputBatch& batch) {
    Tensor tensor =
        make_tensor(encoding.is_sparse() ? Shape{batch.size(), encoding.dense_size()}
                                         : Shape{batch.size(), encoding.inputs, encoding.ranks, encoding.files});
    std::fill_n(tensor.data(), tensor.size(), 0.0F);
    encoding.scatter(batch, {tensor.data(), tensor.size()});
    return tensor;
}

}  // namespace chessrl
