#pragma once

#include <chessrl/data/detail/compression.hpp>
#include <chessrl/data/detail/position_formats.hpp>
#include <chessrl/learn/jobs/detail/job_driver.hpp>
#include <chessrl/learn/jobs/detail/scorer.hpp>
#include <chessrl/match/detail/player_spec.hpp>

namespace chessrl {

/// A job in which a player's work goes to the end of a file, step by step. A small checkpoint lies beside that file.
class AppendingJob : public Job {
public:
    /// The file's size, and the bytes that the last step adds to reach it.
    struct FileEnd {
        std::uint64_t size = 0;
        std::string newest_bytes{};

        static FileEnd of(const TensorFile& state);
    };

    [[nodiscard]] const FileEnd& file_end() const { return end_; }

protected:
    using Job::Job;

    /// What a chunk gives: its positions in a format, and what they cost.
    struct Encoded {
        std::uint64_t positions = 0;
        SearchCost cost;
        std::string bytes;

        /// Leaves out the positions that have no score.
        static void write(std::span<const ScoredPosition> positions, const SearchCost& cost,
                          const PositionFormat& format, Compression compression, ByteWriter& result);
        static Encoded read(const Bytes& result);
    };

    /// Each step ends with this.
    void append(std::string bytes) { end_ = {end_.size + bytes.size(), std::move(bytes)}; }

    [[nodiscard]] TensorFile write_state() const override;
    void read_state(const TensorFile& state) override { end_ = FileEnd::of(state); }

private:
    FileEnd end_;
};

inline std::filesystem::path checkpoint_beside(std::filesystem::path file) { return file += ".checkpoint"; }

/// The state that an earlier call left beside the file, if there is one. Throws if something else has that name.
/// `writer` is the job's name.
std::optional<TensorFile> stored_state(const std::filesystem::path& file, std::string_view writer);

/// Keeps the job in the file `options.out`. It refuses to resume with another player.
std::unique_ptr<JobStore> open_appending_store(AppendingJob& job, const PlayerSpec& player, const JobOptions& options);

/// The threads of all ranks together.
int workers_on_all_ranks(Cluster* cluster, int threads);

}  // namespace chessrl
