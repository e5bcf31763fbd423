#pragma once

#include <algorithm>
#include <array>

// How much of the tree the alpha-beta search leaves out. Scores are 200 to a logit, and reductions are in sixteenths
// of a ply. docs/methods.md has what each rule gains.

namespace chessrl::detail::selectivity {

/// 16 ln(n).
inline constexpr std::array<int, 64> scaled_logs = [] {
    std::array<int, 64> logs{};
    double log = 0;
    for (int n = 2; n < 64; ++n) {
        log += 1 / (n - 0.5);
        logs[n] = static_cast<int>(16 * log);
    }
    return logs;
}();

/// Late-move reduction, for the move that follows `tried` others.
constexpr int late_move_reduction_base(int depth, int tried) {
    return scaled_logs[std::min(depth, 63)] * scaled_logs[std::min(tried + 1, 63)] / 38;
}

/// Reverse futility pruning cuts off a node whose static score is this far above beta.
constexpr int reverse_futility_margin(int depth, bool improving) { return 48 * depth - (improving ? 28 : 0); }

/// The plies by which a null move's search is shallower, where the static score is `lead` above beta.
constexpr int null_move_reduction(int depth, int lead) { return 4 + depth / 4 + std::min(lead / 128, 3); }

/// Late-move pruning skips the quiet moves that come after this many.
constexpr int late_move_count(int depth, bool improving) { return (4 + depth * depth) * (improving ? 2 : 1) / 2; }
/// Futility pruning skips the quiet moves if the static score is this far below alpha.
constexpr int futility_margin(int depth) { return 50 + 50 * depth; }
/// A move is skipped if its static exchange evaluation (SEE) is below these.
constexpr int quiet_see_threshold(int depth) { return -50 * depth; }
constexpr int noisy_see_threshold(int depth) { return -90 * depth; }

/// What a move's history gains when it cuts a node off, and when it leaves the opponent no good move.
constexpr int cutoff_bonus(int depth) { return std::min(180 * depth - 80, 1600); }
constexpr int refutation_bonus(int depth) { return std::min(60 * depth, 1200); }

}  // namespace chessrl::detail::selectivity
