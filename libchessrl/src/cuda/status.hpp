#pragma once

#include <cuda_runtime_api.h>

#include <chessrl/backend/detail/devices.hpp>

#include <memory>
#include <type_traits>

// Errors and handles of CUDA's runtime.

namespace chessrl::cuda {

inline void check(cudaError_t status, const char* call) {
    if (status == cudaSuccess) return;
    static_cast<void>(cudaGetLastError());  // which forgets it, unless it is fatal
    if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory("the GPU is out of memory");
    fail("{} failed: {} ({})", call, cudaGetErrorString(status), cudaGetErrorName(status));
}

#define CHESSRL_CUDA(call, ...) ::chessrl::cuda::check(call(__VA_ARGS__), #call)

/// A handle that is given back at the end, when nothing can be done about an error.
template <auto Destroy>
struct Destroyer {
    void operator()(auto* handle) const { static_cast<void>(Destroy(handle)); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

template <auto Destroy, class Handle, class... More>
Owned<Handle, Destroy> create(const char* call, cudaError_t (*make)(Handle*, More...),
                              std::type_identity_t<More>... more) {
    Handle handle = nullptr;
    check(make(&handle, more...), call);
    return Owned<Handle, Destroy>(handle);
}

}  // namespace chessrl::cuda
