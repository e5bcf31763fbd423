#pragma once

#include <functional>
#include <map>
#include <string>

#include "cuda_runtime_api.h"

// What tests can set and read in the emulator, and what its stand-ins for NVIDIA's libraries share.

namespace emulator {

struct Machine {
    int cards = 8;
    int generation = 9;
    int driver_version = CUDART_VERSION;
    /// What counting the cards, choosing one and loading a kernel give.
    cudaError_t on_counting = cudaSuccess;
    cudaError_t on_choosing = cudaSuccess;
    cudaError_t on_loading = cudaSuccess;
    cudaError_t on_launching = cudaSuccess;
    bool has_libraries = true;
    /// Whether they have an algorithm for any problem, and whether a graph can capture it.
    bool libraries_have_algorithms = true;
    bool libraries_can_be_captured = true;
};
inline Machine machine;

struct Counts {
    /// Kernels that the host started one by one, and not as part of a graph.
    int launches = 0;
    int graph_launches = 0;
    int captures = 0;
    /// Kernels and calls of libraries that ran, in either way.
    int kernels = 0;
    int convolutions = 0;
    int filter_gradients = 0;
    int products = 0;
    /// Calls in which the host waited for the card, and those of them after which the card had nothing left to do.
    int waits = 0;
    int idle_waits = 0;
    int pinned_allocations = 0;
};
/// Lets the card finish, and returns the counts since the last call.
Counts take_counts();

/// Ends the program, with this rule as its message, unless the rule holds.
void require(bool holds, const char* rule);
/// Requires that these bytes lie within one allocation on the card, and start on a multiple of `alignment`.
void require_on_card(const void* memory, std::size_t bytes, std::size_t alignment);
/// Puts a library's work on a stream. False if the stream is capturing, and `machine` says that it cannot.
bool start_library_work(cudaStream_t stream, int Counts::* counter, const std::function<void()>& work);

using Functions = std::map<std::string, void*>;
Functions cudnn_functions();
Functions cublaslt_functions();
#define EMULATED(function) {#function, reinterpret_cast<void*>(function)}

}  // namespace emulator
