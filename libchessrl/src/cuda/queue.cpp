#include "cuda/queue.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "cuda/status.hpp"

namespace chessrl::cuda {
namespace {

constexpr std::size_t most_launches = 2048;
constexpr std::size_t most_blocks = 8192;
constexpr std::size_t most_graphs = 1024;
/// A graph of fewer launches saves nothing.
constexpr std::size_t least_graph = 4;
/// A parcel is what one `submit` sends: tasks and staged bytes.
constexpr std::size_t tasks_size = most_launches * Queue::task_bytes;
constexpr std::size_t parcel_size = tasks_size + Queue::most_staged;
constexpr std::size_t page_size = 2 * parcel_size;

}  // namespace

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;

static OwnedStream new_stream() {
    return create<cudaStreamDestroy>("cudaStreamCreateWithFlags", cudaStreamCreateWithFlags, cudaStreamNonBlocking);
}

static OwnedEvent new_event() {
    return create<cudaEventDestroy>("cudaEventCreateWithFlags", cudaEventCreateWithFlags, cudaEventDisableTiming);
}

/// A kernel, or else a routine with its operands. The pointers are numbers so that they have an order.
struct Launch {
    std::uintptr_t kernel = 0;
    unsigned blocks = 0;
    unsigned threads = 0;
    std::uintptr_t routine = 0;
    std::array<std::uintptr_t, 4> operands{};
    Lane lane = Lane::alone;

    auto operator<=>(const Launch&) const = default;
};

/// Host memory that the card can copy to and from while the host goes on, and the mark of the last such copy.
struct PinnedMemory {
    explicit PinnedMemory(std::size_t size)
        : size(size), memory(create<cudaFreeHost>("cudaMallocHost", cudaMallocHost, size)) {}

    [[nodiscard]] std::byte* bytes() const { return static_cast<std::byte*>(memory.get()); }

    std::size_t size;
    Owned<void*, cudaFreeHost> memory;
    OwnedEvent copied = new_event();
};

/// Where a download arrives. Pinning memory is slow, so these are used again and again.
struct Landing {
    PinnedMemory pinned;
    bool in_use = false;
    std::size_t bytes = 0;
};

struct Queue::State {
    struct Graph {
        Owned<cudaGraphExec_t, cudaGraphExecDestroy> replay;
        bool was_tried = false;
    };

    struct Workspace {
        void* memory = nullptr;
        std::size_t size = 0;
    };

    [[nodiscard]] std::byte* parcel_on_host() const { return pages[page].bytes() + page_used; }
    [[nodiscard]] std::byte* parcel_on_card() const { return static_cast<std::byte*>(received.get()); }

    void copy_to_card(std::byte* to, const std::byte* from, std::size_t bytes) const {
        if (bytes > 0) CHESSRL_CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyHostToDevice, stream.get());
    }

    /// Parcels fill one page after the other. So the host waits only when it is two pages ahead of the card.
    void send_parcel() {
        const std::size_t task_count = launches.size() * task_bytes;
        std::memcpy(parcel_on_host() + staged, tasks.data(), task_count);
        copy_to_card(parcel_on_card(), parcel_on_host() + staged, task_count);
        copy_to_card(parcel_on_card() + tasks_size, parcel_on_host(), staged);
        page_used += std::exchange(staged, 0) + task_count;
        if (page_used + parcel_size <= page_size) return;
        CHESSRL_CUDA(cudaEventRecord, pages[page].copied.get(), stream.get());
        page = (page + 1) % pages.size();
        page_used = 0;
        CHESSRL_CUDA(cudaEventSynchronize, pages[page].copied.get());
    }

    void make_wait(const OwnedStream& waiting, const OwnedStream& awaited) const {
        CHESSRL_CUDA(cudaEventRecord, handover.get(), awaited.get());
        CHESSRL_CUDA(cudaStreamWaitEvent, waiting.get(), handover.get(), 0);
    }

    /// The main stream ends after the side's work, so all else needs to know only that one.
    void start_launches() const {
        const std::byte* task = parcel_on_card();
        bool is_side_busy = false;
        Lane last = Lane::alone;
        for (const Launch& launch : launches) {
            if (launch.lane == Lane::side && last != Lane::side) make_wait(side_stream, stream);
            if (launch.lane == Lane::alone && is_side_busy) make_wait(stream, side_stream);
            if (launch.lane != Lane::main) is_side_busy = launch.lane == Lane::side;
            last = launch.lane;

            cudaStream_t on = (launch.lane == Lane::side ? side_stream : stream).get();
            void* parameter = static_cast<void*>(&task);
            if (launch.routine != 0) {
                std::bit_cast<const Routine*>(launch.routine)->start(std::bit_cast<Operands>(launch.operands), on);
            } else {
                CHESSRL_CUDA(cudaLaunchKernel, std::bit_cast<const void*>(launch.kernel), dim3(launch.blocks),
                             dim3(launch.threads), &parameter, 0, on);
            }
            task += task_bytes;
        }
        if (is_side_busy) make_wait(stream, side_stream);
    }

    /// Null if the launches cannot be captured, as some of a library's may not be. They then run as they are, which
    /// also brings out any real error.
    [[nodiscard]] decltype(Graph::replay) capture() const {
        CHESSRL_CUDA(cudaStreamBeginCapture, stream.get(), cudaStreamCaptureModeRelaxed);
        bool is_whole = true;
        try {
            start_launches();
        } catch (const std::exception&) {
            is_whole = false;  // the capture must end all the same
        }
        cudaGraph_t captured = nullptr;
        is_whole = cudaStreamEndCapture(stream.get(), &captured) == cudaSuccess && is_whole;
        const Owned<cudaGraph_t, cudaGraphDestroy> graph(captured);
        cudaGraphExec_t replay = nullptr;
        if (is_whole && cudaGraphInstantiateWithFlags(&replay, captured, 0) == cudaSuccess)
            return decltype(Graph::replay)(replay);
        static_cast<void>(cudaGetLastError());
        return nullptr;
    }

    /// A list is started as it is the first time, and as a graph from the second on.
    void run_launches() {
        if (launches.size() < least_graph) return start_launches();
        if (graphs.size() == most_graphs) graphs.clear();
        const auto [place, is_new] = graphs.try_emplace(launches);
        Graph& graph = place->second;
        if (!is_new && !std::exchange(graph.was_tried, true)) graph.replay = capture();
        if (!graph.replay) return start_launches();
        CHESSRL_CUDA(cudaGraphLaunch, graph.replay.get(), stream.get());
    }

    Landing& take_landing(std::size_t bytes) {
        const std::size_t size = std::bit_ceil(std::max<std::size_t>(bytes, 4096));
        const std::scoped_lock lock(landings_mutex);
        const auto idle = std::ranges::find_if(
            landings, [&](const Landing& landing) { return !landing.in_use && landing.pinned.size == size; });
        Landing& landing = idle != landings.end() ? *idle : landings.emplace_back(Landing{PinnedMemory(size)});
        landing.in_use = true;
        landing.bytes = bytes;
        return landing;
    }

    int card = 0;
    OwnedStream stream = new_stream();
    OwnedStream side_stream = new_stream();
    OwnedEvent handover = new_event();
    std::array<PinnedMemory, 3> pages{PinnedMemory(page_size), PinnedMemory(page_size), PinnedMemory(page_size)};
    std::size_t page = 0;
    std::size_t page_used = 0;
    Owned<void*, cudaFree> received = create<cudaFree>("cudaMalloc", cudaMalloc, parcel_size);

    // What has been collected since the last submit.
    std::vector<Launch> launches;
    std::vector<std::byte> tasks = std::vector<std::byte>(tasks_size);
    std::size_t staged = 0;
    std::vector<void*> released;

    std::map<std::vector<Launch>, Graph> graphs;
    Workspace workspace;
    Workspace side_workspace;
    std::exception_ptr failure;
    std::mutex landings_mutex;
    std::list<Landing> landings;
};

Queue::Queue(int card) {
    CHESSRL_CUDA(cudaSetDevice, card);
    // By default the pool gives its free memory back to the system at every wait, and the next step pays for it again.
    cudaMemPool_t pool = nullptr;
    std::uint64_t kept_bytes = UINT64_MAX;
    CHESSRL_CUDA(cudaDeviceGetDefaultMemPool, &pool, card);
    CHESSRL_CUDA(cudaMemPoolSetAttribute, pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes);
    state_ = std::make_unique<State>();
    state_->card = card;
}

Queue::~Queue() {
    release(state_->workspace.memory);
    release(state_->side_workspace.memory);
    try_submit();
    static_cast<void>(cudaStreamSynchronize(state_->stream.get()));
}

/// CUDA keeps the current card for each thread, and a new thread starts with card 0.
void Queue::select_card() const { CHESSRL_CUDA(cudaSetDevice, state_->card); }

void* Queue::allocate(std::size_t bytes) {
    if (!state_->released.empty() && bytes > most_staged) submit();  // so that a large block can take their place
    select_card();
    void* memory = nullptr;
    CHESSRL_CUDA(cudaMallocAsync, &memory, std::max<std::size_t>(bytes, 1), state_->stream.get());
    return memory;
}

/// The launches that are still on the host may use the memory, so it is freed after them.
void Queue::release(void* memory) noexcept {
    if (memory != nullptr) state_->released.push_back(memory);
    if (state_->launches.empty()) try_submit();
}

void* Queue::workspace(std::size_t bytes) {
    State::Workspace& space = lane_ == Lane::side ? state_->side_workspace : state_->workspace;
    if (bytes > space.size) {
        release(std::exchange(space.memory, allocate(2 * bytes)));
        space.size = 2 * bytes;
    }
    return space.memory;
}

void Queue::launch(Kernel kernel, const void* task, std::size_t size, std::size_t blocks, unsigned threads) {
    if (blocks == 0) return;
    std::memcpy(&state_->tasks[state_->launches.size() * task_bytes], task, size);
    const auto grid = static_cast<unsigned>(std::clamp<std::size_t>(std::bit_ceil(blocks), 1, most_blocks));
    state_->launches.push_back(
        {.kernel = std::bit_cast<std::uintptr_t>(kernel), .blocks = grid, .threads = threads, .lane = lane_});
    if (state_->launches.size() == most_launches) submit();
}

void Queue::call(const Routine& routine, const Operands& operands) {
    state_->launches.push_back({.routine = std::bit_cast<std::uintptr_t>(&routine),
                                .operands = std::bit_cast<decltype(Launch::operands)>(operands),
                                .lane = lane_});
    if (state_->launches.size() == most_launches) submit();
}

const void* Queue::stage(const void* host, std::size_t bytes) {
    if (state_->staged + bytes > most_staged || state_->failure) submit();
    const std::size_t offset = std::exchange(state_->staged, state_->staged + (bytes + 15) / 16 * 16);
    std::memcpy(state_->parcel_on_host() + offset, host, bytes);
    return state_->parcel_on_card() + tasks_size + offset;
}

void Queue::try_submit() noexcept {
    State& state = *state_;
    try {
        if (!state.failure && !(state.launches.empty() && state.released.empty())) {
            select_card();
            state.send_parcel();
            state.run_launches();
            for (void* memory : state.released) CHESSRL_CUDA(cudaFreeAsync, memory, state.stream.get());
        }
    } catch (...) {
        state.failure = std::current_exception();
    }
    state.launches.clear();
    state.released.clear();
}

void Queue::submit() {
    try_submit();
    if (state_->failure) std::rethrow_exception(state_->failure);
}

void* Queue::start_download(const Extent* extents, std::size_t count) {
    submit();
    select_card();
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < count; ++i) bytes += extents[i].bytes;
    Landing& landing = state_->take_landing(bytes);
    std::byte* next = landing.pinned.bytes();
    for (std::size_t i = 0; i < count; next += extents[i++].bytes) {
        if (extents[i].bytes == 0) continue;
        CHESSRL_CUDA(cudaMemcpyAsync, next, extents[i].memory, extents[i].bytes, cudaMemcpyDeviceToHost,
                     state_->stream.get());
    }
    CHESSRL_CUDA(cudaEventRecord, landing.pinned.copied.get(), state_->stream.get());
    return &landing;
}

/// A landing that is given up needs no wait: the next copy into it comes later on the same stream.
void Queue::finish_download(void* ticket, void* host) {
    Landing& landing = *static_cast<Landing*>(ticket);
    if (host != nullptr) {
        select_card();
        CHESSRL_CUDA(cudaEventSynchronize, landing.pinned.copied.get());
        std::memcpy(host, landing.pinned.bytes(), landing.bytes);
    }
    const std::scoped_lock lock(state_->landings_mutex);
    landing.in_use = false;
}

}  // namespace chessrl::cuda
