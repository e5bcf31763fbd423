#include <chessrl/core/detail/cluster.hpp>
#include <chessrl/core/detail/text.hpp>

#include <cstdlib>

#ifdef CHESSRL_HAS_MPI

#include <dlfcn.h>
#include <link.h>
#include <mpi.h>

#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/core/threads.hpp>

#include <algorithm>
#include <climits>
#include <thread>

namespace chessrl {
namespace {

/// MPI counts in `int`.
int mpi_count(std::uint64_t bytes) {
    if (bytes > INT_MAX) fail("the ranks would exchange {} bytes at once, and 2 GB is the most", bytes);
    return static_cast<int>(bytes);
}

/// The program or shared library that this code is in.
std::string own_binary() {
    Dl_info symbol{};
    link_map* object = nullptr;
    ::dladdr1(reinterpret_cast<void*>(&own_binary), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    return read_file(object != nullptr && object->l_name[0] != '\0' ? object->l_name : "/proc/self/exe", SIZE_MAX);
}

/// A call that fails ends the job, by MPI's default error handler.
class MpiCluster final : public Cluster {
public:
    MpiCluster() {
        int started = 0;
        MPI_Initialized(&started);
        if (started == 0) {
            int level = 0;
            MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
            // Finalising would wait for ranks that may be waiting for this one.
            ::on_exit([](int status, void*) { status == 0 ? MPI_Finalize() : MPI_Abort(MPI_COMM_WORLD, status); },
                      nullptr);
        }
        MPI_Comm_dup(MPI_COMM_WORLD, &all_);
        MPI_Comm_rank(all_, &rank_);
        MPI_Comm_size(all_, &size_);

        MPI_Comm machine = MPI_COMM_NULL;
        int neighbours = 1;
        MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
        MPI_Comm_size(machine, &neighbours);
        MPI_Comm_free(&machine);
        cores_ = std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / neighbours, 1,
                            ThreadExecutor().workers());
        expect_same("builds", own_binary());
    }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return size_; }
    [[nodiscard]] int cores() const override { return cores_; }

    void broadcast(Bytes& bytes) override {
        constexpr std::uint64_t piece = 1 << 30;
        std::uint64_t total = bytes.size();
        MPI_Bcast(&total, 1, MPI_UINT64_T, 0, all_);
        bytes.resize(total);
        for (std::uint64_t at = 0; at < total; at += piece)
            MPI_Bcast(&bytes[at], mpi_count(std::min(piece, total - at)), MPI_BYTE, 0, all_);
    }

    std::span<const std::span<const std::byte>> all_gather(std::span<const std::byte> own) override {
        const std::uint64_t own_size = own.size();
        std::vector<std::uint64_t> sizes(size_);
        MPI_Allgather(&own_size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, all_);
        std::vector<int> counts;
        std::vector<int> starts{0};
        for (const std::uint64_t bytes : sizes) {
            counts.push_back(mpi_count(bytes));
            starts.push_back(mpi_count(starts.back() + bytes));
        }
        if (std::ssize(gathered_) < starts.back()) gathered_.resize(starts.back());
        MPI_Allgatherv(own.data(), counts[rank_], MPI_BYTE, gathered_.data(), counts.data(), starts.data(), MPI_BYTE,
                       all_);
        by_rank_.clear();
        for (int from = 0; from < size_; ++from)
            by_rank_.emplace_back(std::span(gathered_).subspan(starts[from], counts[from]));
        return by_rank_;
    }

    std::span<const Bytes> all_to_all(std::span<const Bytes> to_each) override {
        std::vector<int> sent;
        for (const Bytes& bytes : to_each) sent.push_back(mpi_count(bytes.size()));
        std::vector<int> coming(size_);
        MPI_Alltoall(sent.data(), 1, MPI_INT, coming.data(), 1, MPI_INT, all_);
        received_.resize(size_);
        std::vector<MPI_Request> requests(2 * received_.size());
        for (int other = 0; other < size_; ++other) {
            received_[other].resize(coming[other]);
            MPI_Irecv(received_[other].data(), coming[other], MPI_BYTE, other, 0, all_, &requests[other]);
            MPI_Isend(to_each[other].data(), sent[other], MPI_BYTE, other, 0, all_, &requests[size_ + other]);
        }
        MPI_Waitall(2 * size_, requests.data(), MPI_STATUSES_IGNORE);
        return received_;
    }

private:
    MPI_Comm all_ = MPI_COMM_NULL;
    int rank_ = 0;
    int size_ = 1;
    int cores_ = 1;
    Bytes gathered_;
    std::vector<std::span<const std::byte>> by_rank_;
    std::vector<Bytes> received_;
};

}  // namespace
}  // namespace chessrl

#endif

namespace chessrl {

Cluster* launched_cluster() {
    const auto several = [](const char* name) {
        const char* count = std::getenv(name);
        return count != nullptr && parse_unsigned(count).value_or(1) > 1;
    };
    // As Open MPI, MPICH and Slurm tell a process how many they started. Slurm's tasks may also be separate runs.
    const bool by_slurm = several("SLURM_STEP_NUM_TASKS") && std::getenv("PMIX_RANK") != nullptr;
    if (!several("OMPI_COMM_WORLD_SIZE") && !several("PMI_SIZE") && !by_slurm) return nullptr;
#ifdef CHESSRL_HAS_MPI
    static MpiCluster cluster;
    if (cluster.size() == 1)
        fail(
            "several processes were started, but not as one MPI job; use the launcher of the MPI that this was built "
            "with");
    return &cluster;
#else
    fail("several ranks were started, but this build has no MPI; install libopenmpi-dev and build again");
#endif
}

}  // namespace chessrl
