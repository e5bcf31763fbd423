#pragma once

#include "data/stored_positions.hpp"

namespace chessrl {

/// Draws among piles, each in proportion to what is left of it. The counts are in a Fenwick tree.
class PileDraw {
public:
    explicit PileDraw(std::span<const std::uint64_t> sizes);

    [[nodiscard]] bool empty() const { return total_ == 0; }
    [[nodiscard]] std::size_t draw(Random& random) const;
    /// Counts one item off a pile.
    void take(std::size_t pile) { add(pile, -1); }

private:
    void add(std::size_t pile, std::uint64_t amount);

    std::vector<std::uint64_t> tree_;
    std::uint64_t total_ = 0;
};

/// Shuffles more positions than fit in memory. Each memory's worth is shuffled and goes to a temporary file as a run.
/// Taking the next position from a run drawn by `PileDraw` then makes every order equally likely.
template <class Record>
class ExternalShuffle {
public:
    ExternalShuffle(std::size_t memory_bytes, std::filesystem::path temporary_folder, Random random);

    void add(const ScoredPosition& scored);
    /// Calls `visit` with each position, in random order. Call it once.
    void drain(const std::function<void(const ScoredPosition&)>& visit);

private:
    void write_run();
    void merge_runs(const std::function<void(const ScoredPosition&)>& visit);

    std::size_t capacity_;
    std::filesystem::path folder_;
    Random random_;
    std::vector<Record> records_;
    std::optional<RandomAccessFile> file_;
    std::vector<std::uint64_t> run_sizes_;
};

}  // namespace chessrl
