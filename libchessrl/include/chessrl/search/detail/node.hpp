#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/search/detail/hash_table.hpp>
#include <chessrl/search/detail/move_picker.hpp>

// A node of the alpha-beta search, and the rules by which it skips or reduces a move.

namespace chessrl::detail {

/// Beyond every score.
inline constexpr int infinite_score = win_score + 1;

/// A static score fades after 16 plies in which nothing irreversible happens, so that the side ahead makes progress.
template <Game G>
CHESSRL_INLINE int faded(int score, const typename G::Position& position) {
    return score * (256 - std::clamp(2 * G::reversible_plies(position) - 32, 0, 128)) / 256;
}

/// A position's key in the hash table, which changes with every eight plies of fading. Otherwise the scores that were
/// stored earlier would look better than fresh ones, and the side ahead would keep going back to where it has been.
template <Game G>
CHESSRL_INLINE std::uint64_t table_key(const typename G::Position& position) {
    const auto stage = static_cast<std::uint64_t>(std::max(G::reversible_plies(position) - 12, 0) / 8);
    return G::hash(position) ^ (stage * 0x9E3779B97F4A7C15);
}

/// What a node is asked.
struct NodeTask {
    int alpha;
    int beta;
    int depth;
    int ply;
    /// Whether a move is expected to fail high here.
    bool cut_node;
    /// If not zero, the key of the hash move, which this search leaves out to see whether it is singular.
    std::uint16_t excluded_key = 0;

    [[nodiscard]] bool pv_node() const { return beta - alpha > 1; }
    /// A null-window test, one ply down, of whether a move beats `bound`.
    [[nodiscard]] NodeTask probe(int bound, int child_depth, bool cutoff) const {
        return {-bound - 1, -bound, child_depth, ply + 1, cutoff};
    }
};

/// What a node knows before it tries a move.
struct NodeFacts {
    HashTable::Hit hit{};
    bool pv_node = false;
    bool must_respond = false;
    /// The static score is better than it was two plies ago.
    bool improving = false;
    bool hash_move_is_noisy = false;
    /// A node that must respond has none.
    int static_score = -infinite_score;
    /// What the correction history has added to it.
    int correction = 0;
};

/// What a node knows of one of its moves.
struct MoveFacts {
    /// How many moves have come before it, whether they were searched or skipped.
    int place = 0;
    int history = 0;
    bool quiet = false;

    /// The reduction that the move deserves by itself.
    [[nodiscard]] CHESSRL_INLINE int sixteenths(int depth) const {
        return selectivity::late_move_sixteenths(depth, place, history);
    }
};

/// Whether a noisy move's exchange could make up for a static score that is `shortfall` too low.
template <Game G, class Target>
CHESSRL_INLINE bool could_make_up(const typename G::Position& position, typename G::Move move, int shortfall) {
    return shortfall < 0 || G::is_promotion(position, move) ||
           see_ge<G, Target>(position, move, selectivity::exchange_needed(shortfall));
}

/// Late-move, futility, history and exchange pruning. Forcing moves are spared above the last ply, since they may mate.
template <Game G, class Target>
CHESSRL_INLINE bool prune_move(const typename G::Position& position, typename G::Move move, MoveFacts facts,
                               NodeTask task, const NodeFacts& node, MovePicker<G, Target>& picker) {
    using namespace selectivity;
    const auto loses_more_than = [&](int threshold) { return !see_ge<G, Target>(position, move, threshold); };
    const int depth = std::max(task.depth - 1 - facts.sixteenths(task.depth) / 16, 0);
    if (!facts.quiet) {
        const int shortfall = task.alpha - node.static_score - noisy_futility_margin(depth);
        if (!node.must_respond && shortfall >= 0 && depth <= 4 && !Tactics<G>::is_forcing(position, move))
            return !could_make_up<G, Target>(position, move, shortfall);
        return picker.losing() && loses_more_than(noisy_see_threshold(task.depth));
    }
    const bool late = facts.place >= late_move_count(task.depth, node.improving);
    const bool futile = !node.must_respond && depth <= 8 && node.static_score + futility_margin(depth) <= task.alpha;
    if (task.depth == 1 && (late || futile)) {
        picker.skip_quiet_moves();
        return true;
    }
    if (late || futile) picker.keep_forcing_moves();
    if (Tactics<G>::is_forcing(position, move)) return loses_more_than(noisy_see_threshold(task.depth));
    return late || futile || facts.history < history_threshold(task.depth) ||
           loses_more_than(quiet_see_threshold(depth));
}

/// In plies. `cutoffs` counts those that the node's children and their cousins have had.
CHESSRL_INLINE int late_move_reduction(MoveFacts move, bool forcing, NodeTask task, const NodeFacts& node,
                                       int cutoffs) {
    using namespace selectivity;
    if (task.depth < 3 || move.place < (task.ply == 0 ? 2 : 1)) return 0;
    int sixteenths = move.sixteenths(task.depth);
    if (task.cut_node) sixteenths += reduction_at_cut_node;
    if (!node.improving) sixteenths += reduction_if_not_improving;
    if (node.hash_move_is_noisy && move.quiet) sixteenths += reduction_if_hash_move_is_noisy;
    if (cutoffs > 2) sixteenths += reduction_after_many_cutoffs;
    if (node.pv_node) sixteenths -= reduction_spared_at_pv_node;
    if (node.hit.was_pv) sixteenths -= reduction_spared_at_former_pv_node;
    if (!move.quiet) sixteenths -= reduction_spared_if_noisy;
    if (forcing) sixteenths -= reduction_spared_if_forcing;
    sixteenths -= std::abs(node.correction) * reduction_spared_if_misjudged / 64;
    return std::clamp(sixteenths / 16, 0, task.depth - 2);
}

}  // namespace chessrl::detail
