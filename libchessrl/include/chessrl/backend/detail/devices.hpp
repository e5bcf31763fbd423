#pragma once

#include <chessrl/backend/backend.hpp>
#include <chessrl/core/error.hpp>

namespace chessrl {

/// The backend `cpu` or `cuda[:N][:own|:float32]` (see docs/gpu.md), which lasts as long as the process. Without the
/// number of a card, the ranks on a machine take its cards in turn.
/// Throws, naming the cause, if this build or machine lacks it. It is not part of `chessrl::engine`.
Backend& find_device(std::string_view name);

struct OutOfDeviceMemory : Error {
    using Error::Error;
};

}  // namespace chessrl
