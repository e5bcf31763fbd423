#pragma once

#include <chessrl/search/tunable.hpp>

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

/// The first aspiration window reaches this far to either side of the last score.
CHESSRL_TUNABLE(aspiration_margin, 24, 4, 100);

CHESSRL_TUNABLE(reduction_base, 12, -8, 40);
CHESSRL_TUNABLE(reduction_divisor, 38, 16, 80);
CHESSRL_TUNABLE(reduction_history_divisor, 512, 128, 2048);
CHESSRL_TUNABLE(reduction_at_cut_node, 16, 0, 48);
CHESSRL_TUNABLE(reduction_if_not_improving, 8, 0, 32);
CHESSRL_TUNABLE(reduction_spared_at_pv_node, 16, 0, 48);

/// Late-move reduction, for the move that follows `tried` others and has this score in the history.
inline int late_move_sixteenths(int depth, int tried, int history) {
    return reduction_base +
           scaled_logs[std::min(depth, 63)] * scaled_logs[std::min(tried + 1, 63)] / reduction_divisor -
           history / reduction_history_divisor;
}

/// A reduced search loses one more ply if the move has lowered the static score by this much.
CHESSRL_TUNABLE(hindsight_margin, 60, 0, 200);

CHESSRL_TUNABLE(reverse_futility_step, 48, 0, 200);
CHESSRL_TUNABLE(reverse_futility_if_improving, 28, 0, 100);

/// Reverse futility pruning cuts off a node whose static score is this far above beta.
inline int reverse_futility_margin(int depth, bool improving) {
    return reverse_futility_step * depth - (improving ? reverse_futility_if_improving : 0);
}

CHESSRL_TUNABLE(null_move_lead_divisor, 128, 32, 400);

/// The plies by which a null move's search is shallower, where the static score is `lead` above beta.
inline int null_move_reduction(int depth, int lead) {
    return 4 + depth / 4 + std::min(lead / null_move_lead_divisor, 3);
}

CHESSRL_TUNABLE(late_move_base, 4, 1, 16);

/// Late-move pruning skips the quiet moves that come after this many.
inline int late_move_count(int depth, bool improving) {
    return (late_move_base + depth * depth) * (improving ? 2 : 1) / 2;
}

CHESSRL_TUNABLE(futility_base, 50, -100, 300);
CHESSRL_TUNABLE(futility_step, 50, 0, 200);

/// Futility pruning skips the quiet moves if the static score is this far below alpha.
inline int futility_margin(int depth) { return futility_base + futility_step * depth; }

/// This far below alpha, the quiescence search tries only exchanges that win material.
CHESSRL_TUNABLE(quiescence_margin, 100, 0, 400);

CHESSRL_TUNABLE(quiet_see_step, 50, 0, 200);
CHESSRL_TUNABLE(noisy_see_step, 90, 0, 300);

/// A move is skipped if its static exchange evaluation (SEE) is below these.
inline int quiet_see_threshold(int depth) { return -quiet_see_step * depth; }
inline int noisy_see_threshold(int depth) { return -noisy_see_step * depth; }

CHESSRL_TUNABLE(cutoff_bonus_step, 180, 80, 500);
CHESSRL_TUNABLE(refutation_bonus_step, 60, 0, 250);

/// What a move's history gains when it cuts a node off, and when it leaves the opponent no good move.
inline int cutoff_bonus(int depth) { return std::min(cutoff_bonus_step * depth - 80, 1600); }
inline int refutation_bonus(int depth) { return std::min(refutation_bonus_step * depth, 1200); }

}  // namespace chessrl::detail::selectivity
