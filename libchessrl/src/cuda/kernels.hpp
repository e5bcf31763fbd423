#pragma once

#include <chessrl/backend/backend.hpp>

namespace chessrl::cuda {

/// How products and convolutions are done.
enum class Arithmetic : std::uint8_t {
    /// Operands are rounded to bfloat16. Large ones go to cuBLASLt and cuDNN, where those are installed.
    libraries,
    /// The same rounding, always in our own kernels.
    own,
    float32,
};

/// The card must be below `count_cards()`.
Backend* new_backend(int card, Arithmetic arithmetic);

}  // namespace chessrl::cuda
