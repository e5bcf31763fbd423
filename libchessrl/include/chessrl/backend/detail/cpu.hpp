#pragma once

#include <chessrl/backend/backend.hpp>
#include <chessrl/core/detail/executor.hpp>
#include <chessrl/core/detail/isa.hpp>

#include <memory>

namespace chessrl {

/// The shared CPU backend: the active vector path, on the calling thread.
Backend& cpu_backend();

/// A CPU backend on a supported path. It spreads large products over `executor`, which must outlive it.
/// Every path and every number of threads gives the same bits.
std::unique_ptr<Backend> make_cpu_backend(Simd simd, Executor* executor = nullptr);

}  // namespace chessrl
