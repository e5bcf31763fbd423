#pragma once

#include <chessrl/backend/backend.hpp>
#include <chessrl/core/error.hpp>

namespace chessrl {

/// The backend `cpu`, `cuda` (bfloat16 operands on tensor cores) or `cuda:float32`, which lasts as long as the process.
/// Throws, naming the cause, if this build or machine lacks it. It is not part of `chessrl::engine`.
Backend& find_device(std::string_view name);

struct OutOfDeviceMemory : Error {
    using Error::Error;
};

}  // namespace chessrl
