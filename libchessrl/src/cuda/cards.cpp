#include "cuda/cards.hpp"

#include <chessrl/core/detail/text.hpp>

#include <cstdlib>

#include "cuda/status.hpp"

namespace chessrl::cuda {
namespace {

std::string cuda_version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

/// The newest CUDA that the driver supports, or 0 if there is no driver.
int driver_version() {
    int version = 0;
    return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

[[noreturn]] void refuse_old_driver() {
    fail("NVIDIA's driver supports CUDA {}, and this build uses {}; update the driver, or build with an older toolkit",
         cuda_version_text(driver_version()), cuda_version_text(CUDART_VERSION));
}

}  // namespace

int count_cards() {
    int cards = 0;
    const cudaError_t status = cudaGetDeviceCount(&cards);
    if (status == cudaSuccess && cards > 0) return cards;
    static_cast<void>(cudaGetLastError());
    if (status == cudaSuccess || status == cudaErrorNoDevice) {
        const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
        fail("there is no GPU to use: the driver finds no card{}",
             visible != nullptr ? fmt::format(", with CUDA_VISIBLE_DEVICES set to {}", quote(visible)) : "");
    }
    if (status == cudaErrorInsufficientDriver && driver_version() == 0)
        fail("there is no GPU to use: NVIDIA's driver, libcuda.so.1, is not installed");
    if (status == cudaErrorInsufficientDriver) refuse_old_driver();
    if (status == cudaErrorStubLibrary)
        fail("there is no GPU to use: libcuda.so.1 is the toolkit's stub; take stubs/ out of LD_LIBRARY_PATH");
    if (status == cudaErrorSystemDriverMismatch)
        fail("NVIDIA's kernel module and libcuda.so.1 have different versions; after an update, restart the machine");
    fail("NVIDIA's driver does not start: {} ({})", cudaGetErrorString(status), cudaGetErrorName(status));
}

std::string open_card(int card, Kernel any_kernel) {
    cudaDeviceProp properties{};
    CHESSRL_CUDA(cudaGetDeviceProperties, &properties, card);
    std::string name = fmt::format("card {} ({})", card, properties.name);
    if (properties.major < 8) {
        fail("{} has compute capability {}.{}, and 8.0 (Ampere) or more is needed", name, properties.major,
             properties.minor);
    }
    if (properties.memoryPoolsSupported == 0) fail("{} has no memory pools, which some virtual GPUs lack", name);
    in_context(name, [&] { CHESSRL_CUDA(cudaSetDevice, card); });

    cudaFuncAttributes attributes{};
    const cudaError_t status = cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(any_kernel));
    if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
    if (status == cudaErrorUnsupportedPtxVersion) refuse_old_driver();
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
        fail("this build has no code for {}; build again in a new folder, with CUDAARCHS={}{}", name, properties.major,
             properties.minor);
    }
    check(status, "loading the kernels");
    return name;
}

}  // namespace chessrl::cuda
