#include "cuda/queue.hpp"

#include <cuda_runtime_api.h>

#include <chessrl/backend/devices.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <vector>

namespace chessrl::cuda {
namespace {

constexpr std::size_t most_launches = 2048;
constexpr std::size_t most_blocks = 8192;
constexpr std::size_t most_graphs = 512;
/// A graph of fewer launches saves nothing.
constexpr std::size_t least_graph = 4;
/// A parcel is the tasks, then the staged bytes.
constexpr std::size_t tasks_size = most_launches * Queue::task_bytes;
constexpr std::size_t parcel_size = tasks_size + Queue::most_staged;

void check(cudaError_t status, const char* call) {
    if (status == cudaSuccess) return;
    static_cast<void>(cudaGetLastError());  // which forgets it, unless it is fatal
    if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory("the GPU is out of memory");
    fail("{} failed: {}", call, cudaGetErrorString(status));
}

}  // namespace

#define CHESSRL_CUDA(call, ...) check(call(__VA_ARGS__), #call)

/// A handle that is given back at the end, when nothing can be done about an error.
template <auto Destroy>
struct Destroyer {
    void operator()(auto* handle) const { static_cast<void>(Destroy(handle)); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

template <auto Destroy, class Handle, class... More>
static Owned<Handle, Destroy> create(cudaError_t (*make)(Handle*, More...), std::type_identity_t<More>... more) {
    Handle handle = nullptr;
    check(make(&handle, more...), "setting up the GPU");
    return Owned<Handle, Destroy>(handle);
}

struct Launch {
    std::uintptr_t kernel;
    unsigned blocks;
    unsigned threads;

    auto operator<=>(const Launch&) const = default;
};

struct Queue::State {
    using Graph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

    struct Parcel {
        Owned<void*, cudaFreeHost> memory = create<cudaFreeHost>(cudaMallocHost, parcel_size);
        Owned<cudaEvent_t, cudaEventDestroy> sent =
            create<cudaEventDestroy>(cudaEventCreateWithFlags, cudaEventDisableTiming);
    };

    [[nodiscard]] std::byte* on_host() const { return static_cast<std::byte*>(parcels[0].memory.get()); }
    [[nodiscard]] std::byte* on_card() const { return static_cast<std::byte*>(received.get()); }

    void send(std::size_t offset, std::size_t bytes) const {
        if (bytes == 0) return;
        CHESSRL_CUDA(cudaMemcpyAsync, on_card() + offset, on_host() + offset, bytes, cudaMemcpyHostToDevice,
                     stream.get());
    }

    void start(const std::vector<Launch>& list) const {
        const std::byte* task = on_card();
        for (const Launch& launch : list) {
            void* parameter = static_cast<void*>(&task);
            CHESSRL_CUDA(cudaLaunchKernel, std::bit_cast<const void*>(launch.kernel), dim3(launch.blocks),
                         dim3(launch.threads), &parameter, 0, stream.get());
            task += task_bytes;
        }
    }

    [[nodiscard]] Graph capture(const std::vector<Launch>& list) const {
        CHESSRL_CUDA(cudaStreamBeginCapture, stream.get(), cudaStreamCaptureModeThreadLocal);
        std::exception_ptr failure;
        try {
            start(list);
        } catch (const Error&) {
            failure = std::current_exception();  // the capture must end all the same
        }
        cudaGraph_t captured = nullptr;
        const cudaError_t ended = cudaStreamEndCapture(stream.get(), &captured);
        const Owned<cudaGraph_t, cudaGraphDestroy> graph(captured);
        if (failure) std::rethrow_exception(failure);
        check(ended, "cudaStreamEndCapture");
        return create<cudaGraphExecDestroy>(cudaGraphInstantiateWithFlags, captured, 0);
    }

    /// A list is started as it is the first time, and as a graph from the second on.
    void run(const std::vector<Launch>& list) {
        if (list.size() < least_graph) return start(list);
        if (graphs.size() == most_graphs) graphs.clear();
        const auto [place, is_new] = graphs.try_emplace(list);
        if (is_new) return start(list);
        if (!place->second) place->second = capture(list);
        CHESSRL_CUDA(cudaGraphLaunch, place->second.get(), stream.get());
    }

    Owned<cudaStream_t, cudaStreamDestroy> stream =
        create<cudaStreamDestroy>(cudaStreamCreateWithFlags, cudaStreamNonBlocking);
    /// The first is being filled while the second may be on its way.
    std::array<Parcel, 2> parcels;
    Owned<void*, cudaFree> received = create<cudaFree>(cudaMalloc, parcel_size);
    std::vector<Launch> launches;
    std::size_t staged = 0;
    std::map<std::vector<Launch>, Graph> graphs;
    void* workspace = nullptr;
    std::size_t workspace_size = 0;
};

Queue::Queue() {
    int cards = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&cards); status != cudaSuccess || cards == 0) {
        fail("there is no GPU to use: {}", status == cudaErrorInsufficientDriver
                                               ? "NVIDIA's driver is missing, or older than this build's CUDA"
                                               : cudaGetErrorString(cudaErrorNoDevice));
    }
    int generation = 0;
    CHESSRL_CUDA(cudaDeviceGetAttribute, &generation, cudaDevAttrComputeCapabilityMajor, 0);
    if (generation < 8) fail("the GPU has compute capability {}, and 8 (Ampere) or more is needed", generation);
    state_ = std::make_unique<State>();
}

Queue::~Queue() {
    release(state_->workspace);
    static_cast<void>(cudaStreamSynchronize(state_->stream.get()));
}

void* Queue::allocate(std::size_t bytes) {
    void* memory = nullptr;
    CHESSRL_CUDA(cudaMallocAsync, &memory, std::max<std::size_t>(bytes, 1), state_->stream.get());
    return memory;
}

/// Destructors call this, so it cannot throw. An error that matters is fatal, and the next call meets it again.
void Queue::release(void* memory) {
    if (memory == nullptr) return;
    try {
        submit();
        CHESSRL_CUDA(cudaFreeAsync, memory, state_->stream.get());
    } catch (const Error&) {
        return;
    }
}

void* Queue::workspace(std::size_t bytes) {
    if (bytes > state_->workspace_size) {
        release(std::exchange(state_->workspace, allocate(2 * bytes)));
        state_->workspace_size = 2 * bytes;
    }
    return state_->workspace;
}

void Queue::launch(Kernel kernel, const void* task, std::size_t size, std::size_t blocks, unsigned threads) {
    if (blocks == 0) return;
    std::memcpy(state_->on_host() + state_->launches.size() * task_bytes, task, size);
    const auto grid = static_cast<unsigned>(std::clamp<std::size_t>(std::bit_ceil(blocks), 1, most_blocks));
    state_->launches.push_back({std::bit_cast<std::uintptr_t>(kernel), grid, threads});
    if (state_->launches.size() == most_launches) submit();
}

const void* Queue::stage(const void* host, std::size_t bytes) {
    if (state_->staged + bytes > most_staged) submit();
    const std::size_t offset = tasks_size + state_->staged;
    std::memcpy(state_->on_host() + offset, host, bytes);
    state_->staged += (bytes + 15) / 16 * 16;
    return state_->on_card() + offset;
}

void Queue::submit() {
    State& state = *state_;
    const std::vector<Launch> list = std::exchange(state.launches, {});
    const std::size_t staged = std::exchange(state.staged, 0);
    if (list.empty()) return;
    state.send(0, list.size() * task_bytes);
    state.send(tasks_size, staged);
    CHESSRL_CUDA(cudaEventRecord, state.parcels[0].sent.get(), state.stream.get());
    std::swap(state.parcels[0], state.parcels[1]);
    state.run(list);
    CHESSRL_CUDA(cudaEventSynchronize, state.parcels[0].sent.get());
}

void Queue::download(void* host, const void* from, std::size_t bytes) {
    if (bytes == 0) return;
    submit();
    CHESSRL_CUDA(cudaMemcpyAsync, host, from, bytes, cudaMemcpyDeviceToHost, state_->stream.get());
    CHESSRL_CUDA(cudaStreamSynchronize, state_->stream.get());
}

}  // namespace chessrl::cuda
