#pragma once

#include <chessrl/core/detail/bytes.hpp>

#include <functional>
#include <string>

// Part of `chessrl::chessrl`, not of the engine.
namespace chessrl {

/// Processes, called ranks, that share one job. Every rank must make the same calls in the same order, from one thread.
/// What a call returns is valid until the next.
class Cluster {
public:
    virtual ~Cluster() = default;

    /// From 0.
    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int size() const = 0;
    /// This rank's share of its machine's cores.
    [[nodiscard]] virtual int cores() const = 0;

    /// Replaces each rank's bytes with those of rank 0.
    virtual void broadcast(Bytes& bytes) = 0;
    /// Every rank's bytes, by rank.
    virtual std::span<const std::span<const std::byte>> all_gather(std::span<const std::byte> own) = 0;
    /// Sends rank r `to_each[r]`, and gives what each rank sent to this one.
    virtual std::span<const Bytes> all_to_all(std::span<const Bytes> to_each) = 0;

    /// Runs `work`, and gives readers of what it wrote on each rank. An exception on one rank is thrown on all.
    std::vector<ByteReader> gather(const std::function<void(ByteWriter&)>& work);
    /// Throws on all ranks, naming `what`, unless they all pass the same text.
    void expect_same(std::string_view what, std::string_view text);

private:
    Bytes message_;
};

/// Whether this process is the one that writes: it has no cluster, or is rank 0.
inline bool leads(const Cluster* cluster) { return cluster == nullptr || cluster->rank() == 0; }
/// `threads`, or for 0 the rank's share of its machine if there is a cluster.
inline int threads_in(const Cluster* cluster, int threads) {
    return cluster != nullptr && threads == 0 ? cluster->cores() : threads;
}
/// Runs `work` only where the process `leads`. Every rank gets its result, or its exception.
std::string from_leader(Cluster* cluster, const std::function<std::string()>& work);

/// The ranks that `mpirun` or `srun` started; null for a process on its own. It lasts until the program exits, and an
/// exit with a failure ends all ranks. Throws if the ranks are different builds, or are several with no MPI built in.
Cluster* launched_cluster();

}  // namespace chessrl
