#pragma once

#include <chessrl/search/detail/tunable.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>

// How much of the tree the alpha-beta search leaves out. Scores are 200 to a logit, and reductions are in sixteenths
// of a ply. docs/methods.md says how they were tuned, and what the rules gain.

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

CHESSRL_TUNABLE(aspiration_base, 9, 4, 60);

/// The first aspiration window reaches this far to either side of the score that is expected. Large scores move more.
inline int aspiration_margin(int score) { return aspiration_base + score * score / 16384; }

CHESSRL_TUNABLE(reduction_base, 16, -8, 40);
CHESSRL_TUNABLE(reduction_growth, 26, 12, 56);
CHESSRL_TUNABLE(reduction_spared_by_history, 20, 2, 48);

/// The late-move reduction of the move that follows `tried` others and has this score in the history.
inline int late_move_sixteenths(int depth, int tried, int history) {
    const int growth = scaled_logs[std::min(depth, 63)] * scaled_logs[std::min(tried + 1, 63)];
    return reduction_base + growth * reduction_growth / 1024 - history * reduction_spared_by_history / 8192;
}

CHESSRL_TUNABLE(reduction_at_cut_node, 20, 0, 56);
CHESSRL_TUNABLE(reduction_if_not_improving, 11, 0, 32);
CHESSRL_TUNABLE(reduction_if_hash_move_is_noisy, 14, 0, 40);
CHESSRL_TUNABLE(reduction_after_many_cutoffs, 16, 0, 40);
CHESSRL_TUNABLE(reduction_spared_at_pv_node, 10, 0, 40);
CHESSRL_TUNABLE(reduction_spared_at_former_pv_node, 11, 0, 40);
CHESSRL_TUNABLE(reduction_spared_if_noisy, 21, 0, 56);
CHESSRL_TUNABLE(reduction_spared_if_forcing, 12, 0, 40);
/// This is for every 64 points by which the correction history has moved the static score.
CHESSRL_TUNABLE(reduction_spared_if_misjudged, 7, 0, 40);

/// A reduced search loses one more ply if the move has lowered the static score by this much.
CHESSRL_TUNABLE(hindsight_margin, 96, 0, 200);

CHESSRL_TUNABLE(deeper_margin, 31, 0, 100);
CHESSRL_TUNABLE(shallower_margin, 4, 0, 20);

/// The plies that are added to the full search of a move whose reduced search beat the best so far by `lead`.
inline int research_adjustment(int depth, int lead) {
    return (lead > deeper_margin + depth ? 1 : 0) - (lead < shallower_margin ? 1 : 0);
}

CHESSRL_TUNABLE(reverse_futility_step, 47, 0, 120);
CHESSRL_TUNABLE(reverse_futility_if_improving, 35, 0, 100);

/// Reverse futility pruning cuts off a node whose static score is this far above beta.
inline int reverse_futility_margin(int depth, bool improving) {
    return std::max(reverse_futility_step * depth - (improving ? reverse_futility_if_improving : 0), 0);
}

CHESSRL_TUNABLE(razoring_step, 169, 60, 400);

/// Razoring leaves a node to the quiescence search if its static score is this far below alpha.
inline int razoring_margin(int depth) { return razoring_step * depth; }

CHESSRL_TUNABLE(null_move_lead_divisor, 100, 32, 300);
CHESSRL_TUNABLE(null_move_base, 24, 0, 200);

/// A null move is tried if the static score is this far above beta.
inline int null_move_margin(int depth) { return std::max(null_move_base - 8 * depth, 0); }

/// The plies by which a null move's search is shallower, where the static score is `lead` above beta.
inline int null_move_reduction(int depth, int lead) {
    return 4 + depth / 3 + std::min(lead / null_move_lead_divisor, 3);
}

CHESSRL_TUNABLE(probcut_base, 118, 40, 300);

/// ProbCut cuts a node off if a capture beats beta by this much in a shallow search.
inline int probcut_margin(bool improving) { return probcut_base - (improving ? 25 : 0); }

CHESSRL_TUNABLE(singular_depth, 5, 3, 10);
CHESSRL_TUNABLE(singular_sixteenths, 15, 2, 32);
CHESSRL_TUNABLE(double_extension_margin, 19, 0, 50);
CHESSRL_TUNABLE(triple_extension_margin, 50, 10, 200);

/// The hash move is singular if every other move falls this far short of its score.
inline int singular_margin(int depth) { return singular_sixteenths * depth / 16; }

CHESSRL_TUNABLE(late_move_base, 7, 1, 16);

/// Late-move pruning skips the quiet moves that come after this many.
inline int late_move_count(int depth, bool improving) {
    return (late_move_base + depth * depth) * (improving ? 2 : 1) / 2;
}

CHESSRL_TUNABLE(futility_base, 62, 0, 250);
CHESSRL_TUNABLE(futility_step, 66, 0, 150);

/// Futility pruning skips the quiet moves if the static score is this far below alpha. `depth` is what would be left
/// after the move and its reduction.
inline int futility_margin(int depth) { return futility_base + futility_step * depth; }

CHESSRL_TUNABLE(noisy_futility_base, 171, 0, 400);

/// A noisy move is skipped if its exchange cannot bring the static score within this of alpha.
inline int noisy_futility_margin(int depth) { return noisy_futility_base + 2 * futility_step * depth; }

CHESSRL_TUNABLE(history_pruning_step, 4000, 500, 8000);

/// History pruning skips a quiet move whose history is below this.
inline int history_threshold(int depth) { return -history_pruning_step * depth; }

/// The quiescence search tries only exchanges that could bring the static score within this of alpha.
CHESSRL_TUNABLE(quiescence_margin, 94, 0, 300);
/// It searches at most this many of them in a node.
CHESSRL_TUNABLE(quiescence_moves, 3, 1, 6);

CHESSRL_TUNABLE(exchange_sixteenths, 7, 0, 20);

/// What an exchange must win, in piece values, to be worth a search where the static score is `shortfall` too low.
inline int exchange_needed(int shortfall) { return 1 + std::min(shortfall, 1000) * exchange_sixteenths / 16; }

CHESSRL_TUNABLE(quiet_see_step, 24, 0, 60);
CHESSRL_TUNABLE(noisy_see_step, 100, 0, 200);

/// A move is skipped if its static exchange evaluation (SEE) is below these.
inline int quiet_see_threshold(int depth) { return -quiet_see_step * depth * depth; }
inline int noisy_see_threshold(int depth) { return -noisy_see_step * depth; }

CHESSRL_TUNABLE(cutoff_bonus_step, 271, 80, 500);
CHESSRL_TUNABLE(failure_penalty_step, 236, 80, 500);
CHESSRL_TUNABLE(refutation_bonus_step, 127, 0, 250);

/// What a move's history gains when it cuts a node off, loses when a later move does, and gains when it leaves the
/// opponent no good move.
inline int cutoff_bonus(int depth) { return std::min(cutoff_bonus_step * depth - 80, 1600); }
inline int failure_penalty(int depth) { return std::min(failure_penalty_step * depth - 80, 1600); }
inline int refutation_bonus(int depth) { return std::min(refutation_bonus_step * depth, 1200); }

/// What it gains for each point by which it raises the static score.
CHESSRL_TUNABLE(static_gain_bonus, 4, 0, 16);

/// What a quiet move gains in the order for taking a piece out of a cheaper one's reach, and for a safe check.
CHESSRL_TUNABLE(escape_bonus, 6400, 0, 16000);
CHESSRL_TUNABLE(check_bonus, 6400, 0, 16000);
CHESSRL_TUNABLE(killer_bonus, 13800, 0, 40000);

CHESSRL_TUNABLE(tolerated_loss_by_history, 31, 0, 60);

/// A noisy move with this history is tried before the quiet ones if its exchange wins at least this.
inline int good_noisy_threshold(int history) { return -history * tolerated_loss_by_history / 1024; }

/// The 1024ths of an error that one entry of the correction history takes in, for each ply of depth.
CHESSRL_TUNABLE(correction_rate, 6, 1, 20);

}  // namespace chessrl::detail::selectivity
