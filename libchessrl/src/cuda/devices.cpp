#include <chessrl/backend/cpu.hpp>
#include <chessrl/backend/devices.hpp>
#include <chessrl/core/text.hpp>

#include "cuda/kernels.hpp"

namespace chessrl {
namespace {

template <bool TensorCores>
Backend& cuda_backend() {
#if defined(CHESSRL_HAS_CUDA)
    static Backend* const backend = cuda::new_backend(TensorCores);  // outlives every static buffer
    return *backend;
#else
    fail("this build has no CUDA; install NVIDIA's CUDA toolkit, and build again in a new folder");
#endif
}

}  // namespace

Backend& find_device(std::string_view name) {
    const std::string device = lower_case(trim(name));
    if (device == "cpu") return cpu_backend();
    if (device != "cuda" && device != "cuda:float32")
        fail("unknown device {}; give cpu, cuda or cuda:float32", quote(name));
    return in_context("device " + device, device == "cuda" ? cuda_backend<true> : cuda_backend<false>);
}

}  // namespace chessrl
