#pragma once

// The part of CUDA that the backend uses, on the CPU. It checks the kernels' arithmetic, indexing and barriers, and
// that the host never touches the card's memory. It cannot show what a real card or driver does.

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,performance-enum-size)

#include <cstddef>

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorInsufficientDriver, cudaErrorNoDevice };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum {
    cudaStreamNonBlocking,
    cudaEventDisableTiming,
    cudaStreamCaptureModeThreadLocal,
    cudaDevAttrComputeCapabilityMajor
};

struct dim3 {
    explicit dim3(unsigned x) noexcept : x(x) {}
    unsigned x;
};

using cudaStream_t = struct Stream*;
using cudaEvent_t = struct Stream*;
using cudaGraph_t = struct Stream*;
using cudaGraphExec_t = struct Stream*;

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t /*status*/) { return "an emulated error"; }
inline cudaError_t cudaGetDeviceCount(int* count) { return *count = 1, cudaSuccess; }
inline cudaError_t cudaDeviceGetAttribute(int* value, int /*which*/, int /*card*/) { return *value = 9, cudaSuccess; }

cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocHost(void** memory, std::size_t bytes);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** parameters, std::size_t shared,
                             cudaStream_t stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* made, cudaGraph_t graph, unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream);

// All work is done at once, so nothing is left to wait for.
inline cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t /*stream*/) {
    return cudaMalloc(memory, bytes);
}
inline cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) { return cudaFree(memory); }
inline cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }
inline cudaError_t cudaEventRecord(cudaEvent_t /*event*/, cudaStream_t /*stream*/) { return cudaSuccess; }
inline cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) { return cudaSuccess; }
inline constexpr auto cudaEventCreateWithFlags = cudaStreamCreateWithFlags;
inline constexpr auto cudaEventDestroy = cudaStreamDestroy;
inline constexpr auto cudaGraphDestroy = cudaStreamDestroy;
inline constexpr auto cudaGraphExecDestroy = cudaStreamDestroy;

// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,performance-enum-size)
