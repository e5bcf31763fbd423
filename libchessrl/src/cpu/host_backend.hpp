#pragma once

#include <chessrl/backend/backend.hpp>
#include <chessrl/core/detail/executor.hpp>

namespace chessrl::cpu {

/// The memory of every CPU backend. The kernels are added once for each instruction set.
class HostBackend : public Backend {
public:
    ~HostBackend() override;

    void* allocate(std::size_t bytes) final;
    void release(void* memory) final;
    void upload(void* to, const void* host, std::size_t bytes) final;
    void download(void* host, const void* from, std::size_t bytes) final;
    void copy(void* to, const void* from, std::size_t bytes) final;

protected:
    HostBackend();
};

/// Uninitialised memory of the calling thread, valid until its next call. All layers share it, so it stays in the
/// cache.
float* workspace(std::size_t floats);

// Each returns an owning pointer: a `unique_ptr` would be inline code shared between instruction sets.
namespace scalar {
Backend* new_backend(Executor* executor);
}
namespace avx2 {
Backend* new_backend(Executor* executor);
}
namespace avx512 {
Backend* new_backend(Executor* executor);
}
namespace neon {
Backend* new_backend(Executor* executor);
}

}  // namespace chessrl::cpu
