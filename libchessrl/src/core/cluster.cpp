#include <chessrl/core/detail/cluster.hpp>
#include <chessrl/core/detail/sha256.hpp>

namespace chessrl {
namespace {

/// The first byte of a rank's message. After a failure, the rest is its text.
enum class RankStatus : std::uint8_t { done, interrupted, failed };

}  // namespace

std::vector<ByteReader> Cluster::gather(const std::function<void(ByteWriter&)>& work) {
    ByteWriter out(message_);
    const auto begin = [&](RankStatus status) {
        message_.clear();
        out.write(status);
    };
    try {
        begin(RankStatus::done);
        work(out);
    } catch (const Interrupted&) {
        begin(RankStatus::interrupted);
    } catch (const std::exception& error) {
        begin(RankStatus::failed);
        out.write_list(std::string_view(error.what()));
    }

    std::vector<ByteReader> readers;
    bool interrupted = false;
    for (const std::span<const std::byte> message : all_gather(message_)) {
        ByteReader in(message);
        const auto status = in.read<RankStatus>();
        if (status == RankStatus::failed) {
            std::string cause;
            in.read_list(cause);
            fail("rank {}: {}", readers.size(), cause);
        }
        interrupted = interrupted || status == RankStatus::interrupted;
        readers.push_back(in);
    }
    if (interrupted) throw Interrupted{};
    return readers;
}

void Cluster::expect_same(std::string_view what, std::string_view text) {
    std::vector<ByteReader> readers = gather([&](ByteWriter& out) { out.write_list(sha256(text)); });
    std::string first;
    std::string other;
    readers[0].read_list(first);
    for (std::size_t rank = 1; rank < readers.size(); ++rank) {
        readers[rank].read_list(other);
        if (other != first) fail("ranks 0 and {} have different {}", rank, what);
    }
}

std::string from_leader(Cluster* cluster, const std::function<std::string()>& work) {
    if (cluster == nullptr) return work();
    Bytes bytes;
    cluster->gather([&](ByteWriter& /*out*/) {
        if (leads(cluster)) ByteWriter(bytes).write_list(work());
    });
    cluster->broadcast(bytes);
    std::string text;
    ByteReader(bytes).read_list(text);
    return text;
}

}  // namespace chessrl
