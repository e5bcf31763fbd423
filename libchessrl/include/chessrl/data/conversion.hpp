#pragma once

#include <chessrl/data/position_files.hpp>

// What `chessrl data` does: count, describe, filter, reorder and convert scored positions, in bounded memory.

namespace chessrl {

/// Counts that describe some scored positions.
struct PositionSummary {
    /// A score this far from zero should mostly agree with the result.
    static constexpr int clear_score = 200;

    std::uint64_t positions = 0;
    /// Runs of positions where each leads to the next. A position with a move that stands alone is one too.
    std::uint64_t games = 0;
    /// The mover's losses, draws and wins.
    std::array<std::uint64_t, 3> results{};
    /// Positions that have only a score, and those that have only a result.
    std::uint64_t only_score = 0;
    std::uint64_t only_result = 0;
    std::uint64_t in_check = 0;
    std::uint64_t with_move = 0;
    /// Of those with a move: captures and promotions.
    std::uint64_t captures = 0;
    std::uint64_t mates = 0;
    /// Of the scores that are no mates, without their signs.
    std::uint64_t score_sum = 0;
    std::uint64_t piece_sum = 0;
    /// Positions with a clear score in a game that was not drawn, and those among them where the favoured side won.
    std::uint64_t decided = 0;
    std::uint64_t foreseen = 0;
    LeftOut left_out{};
    /// Those of `left_out.positions` that `unique` dropped.
    std::uint64_t repeats = 0;
};

struct ConversionOptions {
    enum class Order : std::uint8_t {
        as_given,
        /// Whole games are drawn from the files in proportion to what is left of each, and keep their order.
        interleaved,
        shuffled
    };

    std::vector<std::filesystem::path> inputs{};
    /// If it is empty, the positions are only counted.
    std::filesystem::path out{};
    /// Of the files whose endings name none. If there is no such file, it is of the inputs, whatever their endings.
    const PositionFormat* format = nullptr;
    PositionReading reading{};
    Order order = Order::as_given;
    /// The most positions to keep, after any reordering.
    std::uint64_t limit = UINT64_MAX;
    std::uint64_t seed = 1;
    /// For shuffling and `unique`. What does not fit goes to a temporary file beside `out`.
    std::size_t memory_bytes = std::size_t{256} << 20;
    /// Replace a file that is at `out`, unless it is an input.
    bool force = false;
    /// Called now and then with what is being done, such as "read", and to how many positions so far.
    std::function<void(std::string_view, std::uint64_t)> on_progress{};
    /// Keep only the first of each position.
    bool unique = false;

    /// Whether `format` is of the output, since the ending of `out` names none.
    [[nodiscard]] bool formats_output() const { return !out.empty() && format_by_ending(out) == nullptr; }
};

/// Returns a summary of the positions that were kept. After any failure, `out` is as it was.
PositionSummary convert_positions(const ConversionOptions& options);

/// The same, but the positions go to `sink` and nothing is written to `out`. Temporary files go to this folder.
PositionSummary convert_positions(const ConversionOptions& options, const std::filesystem::path& temporary_folder,
                                  const std::function<void(const ScoredPosition&)>& sink);

}  // namespace chessrl
