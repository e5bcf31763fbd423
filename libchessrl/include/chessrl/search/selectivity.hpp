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

/// For the move that follows `tried` others.
constexpr int base_reduction(int depth, int tried) {
    return scaled_logs[std::min(depth, 63)] * scaled_logs[std::min(tried + 1, 63)] / 38;
}

/// A node this far above beta is cut off.
constexpr int lead_to_stand(int depth, bool improving) { return 48 * depth - (improving ? 28 : 0); }

constexpr int null_move_plies(int depth, int lead) { return 4 + depth / 4 + std::min(lead / 128, 3); }

/// Limits for quiet moves: how many are tried, what one may gain, and the worst exchange.
constexpr int moves_to_try(int depth, bool improving) { return (4 + depth * depth) * (improving ? 2 : 1) / 2; }
constexpr int quiet_gain(int depth) { return 50 + 50 * depth; }
constexpr int worst_quiet_exchange(int depth) { return -50 * depth; }
constexpr int worst_noisy_exchange(int depth) { return -90 * depth; }

/// What a move's history gains when it cuts a node off, and when it leaves the opponent no good move.
constexpr int cutoff_bonus(int depth) { return std::min(180 * depth - 80, 1600); }
constexpr int refutation_bonus(int depth) { return std::min(60 * depth, 1200); }

}  // namespace chessrl::detail::selectivity
