#pragma once

#include <chessrl/core/detail/bytes.hpp>
#include <chessrl/core/detail/executor.hpp>
#include <chessrl/data/detail/bullet_record.hpp>
#include <chessrl/data/detail/random_access_file.hpp>
#include <chessrl/data/position_files.hpp>

namespace chessrl {

class Sha256;

/// Files of scored positions as a trainer needs them: filtered, split for validation, and shuffled anew in each epoch,
/// in memory that does not grow with them.
///
/// The kept positions are cut into blocks of neighbours. An epoch deals the blocks at random into windows that fit the
/// buffer, and gives each window's positions in random order. That order depends on the kept positions and the options,
/// and not on the files' formats or on the threads.
class TrainingPositions {
public:
    struct Options {
        PositionFilter filter{};
        /// The most positions to hold out, and never more than a tenth. They are whole blocks from all over the files,
        /// so that few share a game with the training positions, and they do not depend on the seed.
        std::size_t validation = 0;
        /// About how many positions are in memory, as records.
        std::size_t buffer = std::size_t{1} << 21;
        std::uint64_t seed = 1;
        Notes notes{};
        /// Once this flag is set, the constructor throws `Interrupted`.
        const std::atomic<bool>* stop = nullptr;
        /// As in `list_position_files` and `PositionReading`.
        const PositionFormat* format = nullptr;
        std::optional<Views> views{};
        /// Positions of chess become `BulletRecord`s. Those of another game need a size, and a function that writes one
        /// onto so many zeros.
        std::string game{Chess::name};
        std::size_t record_size = sizeof(BulletRecord);
        std::function<void(const ScoredPosition&, std::byte*)> write_record{};
    };

    /// Reads and checks all the files once. Plain bulletformat is then read where it lies, and the rest from a
    /// temporary file of records under `TMPDIR`. Throws if no position is kept.
    TrainingPositions(std::span<const std::filesystem::path> paths, Options options);

    /// The training positions of one epoch.
    [[nodiscard]] std::uint64_t size() const { return kept_ - validation_.size() / options_.record_size; }
    [[nodiscard]] std::span<const std::byte> validation_records() const { return validation_; }
    /// The same, for chess.
    [[nodiscard]] std::span<const BulletRecord> validation() const {
        return {reinterpret_cast<const BulletRecord*>(validation_.data()), validation_.size() / sizeof(BulletRecord)};
    }
    /// Of all the kept positions, in the files' order.
    [[nodiscard]] const std::string& sha256() const { return sha256_; }
    /// Positions that the filter dropped, or whose game was forfeited.
    [[nodiscard]] std::uint64_t skipped() const { return skipped_; }
    /// Whether any position has a score other than zero. Some files put a zero where they have none.
    [[nodiscard]] bool has_scores() const { return has_scores_; }
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

    /// Gives the positions from number `first` on, counted through all epochs. Reading in rising order is quick, and a
    /// jump costs one window. It uses the executor, so it must not be called from one of its tasks.
    void read(std::uint64_t first, std::span<std::byte> records, Executor& executor);
    void read(std::uint64_t first, std::span<BulletRecord> positions, Executor& executor) {
        read(first, std::as_writable_bytes(positions), executor);
    }

private:
    /// Records that lie together in one file. Records are numbered through all the stretches, dropped ones included.
    struct Stretch {
        std::uint64_t first_record;
        std::size_t source;
        std::uint64_t offset;
    };

    bool scan_in_place(const PositionFile& file, Sha256& hash);
    void scan_into_copy(const PositionFile& file, Sha256& hash);
    /// Counts the next record as kept.
    void count_kept(int score);
    void hold_out_validation();

    [[nodiscard]] std::uint64_t whole_blocks() const { return kept_ / block_size_; }
    [[nodiscard]] std::uint64_t training_blocks() const { return whole_blocks() - held_out_.size(); }
    /// How many of an epoch's blocks come before a window.
    [[nodiscard]] std::uint64_t blocks_before(std::uint64_t window) const {
        return window * training_blocks() / windows_;
    }
    void read_block(std::uint64_t block, std::span<std::byte> records) const;
    /// Checks bulletformat that has been read again, and closes up what the filter keeps. Returns how many that is.
    [[nodiscard]] std::size_t filter_again(std::span<std::byte> records, bool filters) const;
    void load_window(std::uint64_t epoch, std::uint64_t window, Executor& executor);

    Options options_;
    std::vector<std::filesystem::path> files_;
    std::vector<RandomAccessFile> sources_;
    /// Which of them is the temporary file.
    std::optional<std::size_t> copy_;
    std::vector<Stretch> stretches_;
    std::uint64_t records_ = 0;
    std::uint64_t kept_ = 0;
    std::uint64_t skipped_ = 0;
    bool has_scores_ = false;
    std::string sha256_;

    /// It grows with the data. The last block may be shorter, and joins the last window of each epoch.
    std::size_t block_size_ = 16;
    /// The number of each block's first record.
    std::vector<std::uint64_t> block_starts_;
    /// For each block that is held out, in order, how many training blocks come before it.
    std::vector<std::uint64_t> held_out_;
    Bytes validation_;

    std::uint64_t windows_ = 1;
    /// The epoch and the window that `window_` holds.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> loaded_;
    Bytes window_;
};

}  // namespace chessrl
