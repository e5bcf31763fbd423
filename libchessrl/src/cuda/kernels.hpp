#pragma once

#include <chessrl/backend/backend.hpp>

namespace chessrl::cuda {

/// With `tensor_cores`, products and convolutions round their operands to bfloat16.
Backend* new_backend(bool tensor_cores);

}  // namespace chessrl::cuda
