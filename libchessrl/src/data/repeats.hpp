#pragma once

#include "data/stored_positions.hpp"

namespace chessrl {

/// Sorts more pairs of numbers than fit in memory. Each memory's worth is sorted into a run, and the runs are merged.
class ExternalSort {
public:
    using Pair = std::array<std::uint64_t, 2>;

    ExternalSort(std::size_t memory_bytes, const std::filesystem::path& temporary_folder);

    void add(const Pair& pair);
    /// Calls `visit` with each pair, the lowest first. Call it once.
    void drain(const std::function<void(const Pair&)>& visit);

private:
    void write_run();

    std::size_t capacity_;
    std::vector<Pair> pairs_;
    TemporaryList<Pair> runs_;
};

/// Finds the first of each position among more than fit in memory. Positions are told apart by their 64-bit hashes,
/// which in chess cover the pieces, the side to move, castling and en passant.
class RepeatFilter {
public:
    RepeatFilter(std::size_t memory_bytes, const std::filesystem::path& temporary_folder, std::string_view game);

    void add(const ScoredPosition& scored);
    /// Calls `visit` with the first of each position, in the order of `add`. Call it once. It first adds the number of
    /// the others to `repeats`, and calls `on_progress` with the count of positions that it has compared so far.
    void drain(std::uint64_t& repeats, const std::function<void(std::uint64_t)>& on_progress,
               const std::function<void(const ScoredPosition&)>& visit);

private:
    TemporaryPositions positions_;
    /// Each position's hash and number, and then the numbers of the repeats.
    ExternalSort by_hash_;
    ExternalSort repeats_;
};

}  // namespace chessrl
