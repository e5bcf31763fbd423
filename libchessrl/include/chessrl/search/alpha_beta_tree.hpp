#pragma once

#include <chessrl/search/correction_history.hpp>
#include <chessrl/search/hash_table.hpp>
#include <chessrl/search/move_picker.hpp>
#include <chessrl/search/selectivity.hpp>
#include <chessrl/search/tablebase.hpp>

namespace chessrl::detail {

/// Principal-variation search of one tree to one depth. `AlphaBeta` calls it ever deeper.
template <Game G, Evaluator<G> E>
class AlphaBetaTree {
public:
    using Position = typename G::Position;
    using Move = typename G::Move;
    using Line = FixedList<Move, max_ply>;

    static constexpr int infinity = win_score + 1;

    AlphaBetaTree(E evaluator, HashTable table) : evaluator_(std::move(evaluator)), table_(std::move(table)) {}

    /// Forgets all but the hash table, which it may share.
    void clear() {
        history_.clear();
        correction_.clear();
    }

    void join_search(const HashTable& table) { table_.join_search(table); }

    /// Prepares for a new root, and returns its static score.
    CHESSRL_INLINE int start(const Request<G>& request) {
        const Position& root = request.game.position();
        const auto earlier = request.game.earlier();
        root_index_ = std::min<std::size_t>(earlier.size(), G::reversible_plies(root));
        hashes_.resize(root_index_ + max_ply + 1);
        std::ranges::copy(earlier.last(root_index_), hashes_.begin());
        only_ = request.only;
        budget_ = SearchBudget(request.limits);
        tablebase_ = request.tablebase;
        nodes_ = tablebase_hits_ = 0;
        deepest_ply_ = 0;
        stopped_ = false;
        root_move_key_ = 0;
        plies_[0].killer_key = 0;
        plies_[0].context = {};
        evaluator_.reset(root);
        return evaluator_.evaluate(root);
    }

    /// Limits the root to these moves, if there are any, and has it try the one with this key first.
    void focus(std::span<const Move> only, std::uint16_t first_key) {
        only_ = only;
        root_move_key_ = first_key;
    }

    /// Afterwards `line()` is the best line if a move beat alpha, even in a search that was stopped, and else empty.
    template <class Target>
    int search_root(const Position& root, int alpha, int beta, int depth) {
        return search<Target>(root, {alpha, beta, depth, 0, false});
    }

    [[nodiscard]] const Line& line() const { return plies_[0].line; }
    [[nodiscard]] int line_score() const { return root_score_; }
    [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
    [[nodiscard]] std::uint64_t tablebase_hits() const { return tablebase_hits_; }
    [[nodiscard]] int deepest_ply() const { return deepest_ply_; }
    [[nodiscard]] const HashTable& table() const { return table_; }
    [[nodiscard]] bool stopped() const { return stopped_; }
    SearchBudget& budget() { return budget_; }

private:
    /// What a node is asked.
    struct Task {
        int alpha;
        int beta;
        int depth;
        int ply;
        /// Whether a move is expected to fail high here.
        bool cut_node;

        [[nodiscard]] bool pv_node() const { return beta - alpha > 1; }
        /// A null-window test, one ply down, of whether a move beats `bound`.
        [[nodiscard]] Task probe(int bound, int child_depth, bool cutoff) const {
            return {-bound - 1, -bound, child_depth, ply + 1, cutoff};
        }
    };

    /// What a node knows before it tries a move.
    struct Node {
        HashTable::Hit hit;
        bool pv_node = false;
        bool must_respond = false;
        /// The static score is better than it was two plies ago.
        bool improving = false;
        int score = -infinity;
    };

    struct Ply {
        MoveContext<G> context;
        int static_score = 0;
        std::uint16_t killer_key = 0;
        bool passed = false;
        /// The move under way, if it is quiet, and by how many plies its search is reduced.
        const Position* quiet_from = nullptr;
        Move quiet_move{};
        int reduction = 0;
        Line line;
    };

    /// The moves of a node that have been searched.
    struct Tried {
        int count = 0;
        /// Those that did not cut it off.
        FixedList<Move, 32> quiet;
        FixedList<Move, 32> noisy;
    };

    template <class Target>
    CHESSRL_INLINE int search(const Position& position, Task task) {
        if (task.depth <= 0) return quiesce<Target>(position, task.alpha, task.beta, task.ply);
        return Target::call([this, &position, task] { return search_node<Target>(position, task); });
    }

    template <class Target>
    CHESSRL_INLINE int quiesce(const Position& position, int alpha, int beta, int ply) {
        return Target::call([=, this, &position] { return quiesce_node<Target>(position, alpha, beta, ply); });
    }

    template <class Target>
    CHESSRL_INLINE int search_node(const Position& position, Task task) {
        const int ply = task.ply;

        if (const auto known = enter(position, ply)) return *known;
        if (ply > 0) {
            task.alpha = std::max(task.alpha, -win_score + ply);  // mate distance pruning
            task.beta = std::min(task.beta, win_score - ply - 1);
            if (task.alpha >= task.beta) return task.alpha;
        }
        Node node{table_.probe(G::hash(position), ply), task.pv_node(), G::must_respond(position)};
        if (ply == 0 && root_move_key_ != 0) node.hit.move_key = root_move_key_;
        if (!node.pv_node && node.hit.depth >= task.depth && node.hit.settles(task.alpha, task.beta))
            return node.hit.score;

        if (tablebase_ != nullptr && ply > 0 && G::reversible_plies(position) == 0) [[unlikely]] {
            if (const auto known = probe_tablebase(position, ply)) return *known;
        }

        plies_[ply].static_score = node.must_respond ? -infinity : static_score(position, ply);
        plies_[ply + 1].killer_key = 0;
        if (!node.must_respond) {
            node.score = node.hit.refine(plies_[ply].static_score);
            node.improving = ply >= 2 && plies_[ply].static_score > plies_[ply - 2].static_score;
            if (ply > 0) task.depth += hindsight_adjustment(task);
            if (!node.pv_node && !is_decisive(task.beta)) {
                if (const auto bound = prune_node<Target>(position, task, node)) return *bound;
            }
        }
        if (task.depth >= 4 && node.hit.move_key == 0) --task.depth;  // internal iterative reduction
        return search_moves<Target>(position, task, node);
    }

    [[gnu::noinline]] std::optional<int> probe_tablebase(const Position& position, int ply) {
        if (!has_moves(position)) return score_without_moves(position, ply);
        const std::optional<int> result = tablebase_->probe(position);
        if (!result) return std::nullopt;
        ++tablebase_hits_;
        return *result * (tablebase_score - ply);
    }

    /// Credits the move that led here with its change of the static score, and returns the plies by which its
    /// reduction now looks too large.
    CHESSRL_INLINE int hindsight_adjustment(Task task) {
        const Ply& last = plies_[task.ply - 1];
        if (last.static_score == -infinity || last.passed) return 0;
        const int gain = -plies_[task.ply].static_score - last.static_score;
        reward_move_under_way(last, std::clamp(4 * gain, -400, 400));
        if (last.reduction >= 3 && gain > 0) return 1;
        return last.reduction >= 1 && task.depth >= 2 && gain < -selectivity::hindsight_margin ? -1 : 0;
    }

    /// Reverse futility and null-move pruning: a score, if the mover is so far ahead that its moves need no search.
    template <class Target>
    CHESSRL_INLINE std::optional<int> prune_node(const Position& position, Task task, const Node& node) {
        if (task.depth <= 7 &&
            node.score - selectivity::reverse_futility_margin(task.depth, node.improving) >= task.beta)
            return (node.score + task.beta) / 2;
        if constexpr (G::has_null_move) {
            // A root move is never answered by a pass, which would hide a zugzwang that it sets up.
            if (task.depth >= 3 && task.ply > 1 && node.score >= task.beta && !plies_[task.ply - 1].passed &&
                G::may_pass(position)) {
                const int depth = task.depth - selectivity::null_move_reduction(task.depth, node.score - task.beta);
                descend(task.ply, MoveContext<G>::none);
                plies_[task.ply].passed = true;
                const int score = -search<Target>(G::pass(position), task.probe(task.beta - 1, depth, !task.cut_node));
                plies_[task.ply].passed = false;
                if (stopped_) return 0;
                if (score >= task.beta && !in_zugzwang<Target>(position, task, depth))
                    return is_decisive(score) ? task.beta : score;
            }
        }
        return std::nullopt;
    }

    /// The null move's verification search: whether no real move holds beta at the reduced depth, though passing did.
    /// Asked only of deep nodes.
    template <class Target>
    CHESSRL_INLINE bool in_zugzwang(const Position& position, Task task, int reduced_depth) {
        if (reduced_depth < 2) return false;
        task.depth = reduced_depth;
        plies_[task.ply - 1].passed = true;  // forbids another pass here
        const int score = search<Target>(position, task);
        plies_[task.ply - 1].passed = false;
        return score < task.beta;
    }

    template <class Target>
    CHESSRL_INLINE int search_moves(const Position& position, Task task, const Node& node) {
        const int ply = task.ply;
        Ply& here = plies_[ply];
        here.context.threatened = G::threatened(position);
        MovePicker<G> picker(position, history_, here.context, node.hit.move_key, here.killer_key, false);
        Tried tried;
        HashTable::Hit best{HashTable::upper, -infinity, task.depth, 0};
        bool best_is_noisy = false;
        for (Move move; picker.next(move);) {
            if (ply == 0 && !only_.empty() && std::ranges::find(only_, move) == only_.end()) continue;
            const bool quiet = !G::is_noisy(position, move);
            const bool may_prune = ply > 0 && best.score >= -max_evaluation;
            if (may_prune && prune_move(position, move, task, node, tried.count, picker)) continue;

            const Position next = make<true>(position, move, ply);
            here.quiet_from = quiet ? &position : nullptr;
            here.quiet_move = move;
            here.reduction =
                quiet || picker.losing() ? late_move_reduction(position, move, task, node, tried.count) : 0;
            const int score = search_move<Target>(next, task, node, tried.count++ == 0);
            evaluator_.pop();
            if (stopped_) return 0;

            best.score = std::max(best.score, score);
            if (score > task.alpha) {
                task.alpha = score;
                best.move_key = G::move_key(move);
                best_is_noisy = !quiet;
                best.bound = score >= task.beta ? HashTable::lower : HashTable::exact;
                if (node.pv_node) extend_line(ply, move, score);
                if (score >= task.beta) {
                    reward_cutoff(position, move, tried, task);
                    break;
                }
            }
            auto& failed = quiet ? tried.quiet : tried.noisy;
            if (failed.size() < failed.capacity) failed.push_back(move);
        }
        if (tried.count == 0) return score_without_moves(position, ply);
        if (best.bound == HashTable::upper && ply > 0)
            reward_move_under_way(plies_[ply - 1], selectivity::refutation_bonus(task.depth));
        if (!node.must_respond && !best_is_noisy && !is_decisive(best.score))
            correction_.learn(position, here.context, best.refine(here.static_score) - here.static_score, task.depth);
        if (ply > 0 || only_.empty()) table_.store(G::hash(position), ply, best);
        return best.score;
    }

    /// Late-move, futility and exchange pruning. Forcing moves are spared above the last ply, since they may mate.
    CHESSRL_INLINE bool prune_move(const Position& position, Move move, Task task, const Node& node, int tried,
                                   MovePicker<G>& picker) {
        using namespace selectivity;
        const int depth = task.depth;
        if (depth > 7) return false;
        if (G::is_noisy(position, move))
            return picker.losing() && !G::exchange_at_least(position, move, noisy_see_threshold(depth));
        const bool late = tried >= late_move_count(depth, node.improving);
        const bool futile = !node.must_respond && plies_[task.ply].static_score + futility_margin(depth) <= task.alpha;
        if (depth == 1 && (late || futile)) {
            picker.skip_quiet_moves();
            return true;
        }
        if (late || futile) picker.keep_forcing_moves();
        if (G::is_forcing(position, move)) return false;
        return late || futile || !G::exchange_at_least(position, move, quiet_see_threshold(depth));
    }

    /// In plies, for a quiet or losing move that follows `tried` others.
    CHESSRL_INLINE int late_move_reduction(const Position& position, Move move, Task task, const Node& node,
                                           int tried) const {
        if (task.depth < 3 || tried < (task.ply == 0 ? 3 : 1)) return 0;
        const int history = G::is_noisy(position, move)
                                ? history_.noisy_score(position, move)
                                : history_.quiet_score(position, move, plies_[task.ply].context);
        using namespace selectivity;
        const int sixteenths =
            late_move_sixteenths(task.depth, tried, history) + (task.cut_node ? reduction_at_cut_node : 0) +
            (node.improving ? 0 : reduction_if_not_improving) - (node.pv_node ? reduction_spared_at_pv_node : 0);
        return std::clamp(sixteenths / 16, 0, task.depth - 2);
    }

    /// Tests a later move cheaply, and searches it in full only if it passes.
    template <class Target>
    CHESSRL_INLINE int search_move(const Position& next, Task task, const Node& node, bool first) {
        const bool check_extension = G::must_respond(next) && task.ply < max_ply / 2;
        const int depth = check_extension ? task.depth : task.depth - 1;
        if (!first || !node.pv_node) {
            const int reduced = depth - plies_[task.ply].reduction;
            int score = -search<Target>(next, task.probe(task.alpha, reduced, reduced < depth || !task.cut_node));
            plies_[task.ply].reduction = 0;
            if (score > task.alpha && reduced < depth)
                score = -search<Target>(next, task.probe(task.alpha, depth, !task.cut_node));
            if (score <= task.alpha || !node.pv_node) return score;
        }
        return -search<Target>(next, {-task.beta, -task.alpha, depth, task.ply + 1, false});
    }

    /// The quiescence search follows noisy moves and forced replies until the static score can be trusted. A probe of
    /// the hash table would cost more than these nodes do.
    template <class Target>
    CHESSRL_INLINE int quiesce_node(const Position& position, int alpha, int beta, int ply) {
        if (const auto known = enter(position, ply)) return *known;
        const bool pv_node = beta - alpha > 1;
        const bool must_respond = G::must_respond(position);
        int best = must_respond ? -infinity : static_score(position, ply);
        if (best >= beta) return best;
        alpha = std::max(alpha, best);

        const bool far_behind = !must_respond && best + selectivity::quiescence_margin <= alpha;
        MovePicker<G> picker(position, history_, plies_[ply].context, 0, 0, !must_respond);
        for (Move move; picker.next(move);) {
            if (far_behind && !G::is_promotion(position, move) && !G::exchange_at_least(position, move, 1)) continue;
            const int score = -quiesce<Target>(make<false>(position, move, ply), -beta, -alpha, ply + 1);
            evaluator_.pop();
            if (stopped_) return 0;
            best = std::max(best, score);
            if (score > alpha) {
                alpha = score;
                if (pv_node) extend_line(ply, move, score);
                if (score >= beta) break;
            }
            if (best >= -max_evaluation) picker.skip_quiet_moves();
        }
        return best == -infinity ? score_without_moves(position, ply) : best;
    }

    /// Notes a node, and gives its score if it need not be searched: a draw, the deepest ply, or a stop.
    CHESSRL_INLINE std::optional<int> enter(const Position& position, int ply) {
        plies_[ply].line.clear();
        hashes_[root_index_ + ply] = G::hash(position);
        if (ply == 0) return std::nullopt;
        deepest_ply_ = std::max(deepest_ply_, ply);
        stopped_ = stopped_ || budget_.exhausted(nodes_);
        if (stopped_) return 0;
        if (G::rule_draw(position) != nullptr) [[unlikely]] {
            return has_moves(position) ? 0 : score_without_moves(position, ply);
        }
        if (repeats(position, ply)) return 0;
        if (ply >= max_ply - 1) return static_score(position, ply);
        return std::nullopt;
    }

    /// A position that comes back within the tree can be forced again. One from the game must have occurred twice.
    [[nodiscard]] CHESSRL_INLINE bool repeats(const Position& position, int ply) const {
        const int here = static_cast<int>(root_index_) + ply;
        const int reach = std::min(G::reversible_plies(position), here);
        bool seen = false;
        for (int back = 4; back <= reach; back += 2) {
            if (hashes_[here - back] != G::hash(position)) continue;
            if (back < ply || seen) return true;
            seen = true;
        }
        return false;
    }

    /// Fades after 16 plies in which nothing irreversible happens, so that the side ahead makes progress.
    CHESSRL_INLINE int static_score(const Position& position, int ply) {
        const int score =
            evaluator_.evaluate(position) * (256 - std::clamp(2 * G::reversible_plies(position) - 32, 0, 128)) / 256;
        return std::clamp(score + correction_.of(position, plies_[ply].context), -max_evaluation, max_evaluation);
    }

    static int score_without_moves(const Position& position, int ply) {
        return reward(G::outcome_without_moves(position).result, G::side_to_move(position)) * (win_score - ply);
    }

    /// Out of line, so that the move generator is not copied into every node for a rare case.
    [[gnu::noinline]] static bool has_moves(const Position& position) { return G::count_moves(position) > 0; }

    CHESSRL_INLINE void descend(int ply, int move_number) {
        plies_[ply + 1].context = {move_number, plies_[ply].context.last};
        ++nodes_;
    }

    template <bool Prefetch>
    CHESSRL_INLINE Position make(const Position& position, Move move, int ply) {
        descend(ply, MoveContext<G>::number(position, move));
        Position next = G::play(position, move);
        if constexpr (Prefetch) table_.prefetch(G::hash(next));
        evaluator_.push(position, move);
        return next;
    }

    CHESSRL_INLINE void extend_line(int ply, Move move, int score) {
        Line& line = plies_[ply].line;
        line.clear();
        line.push_back(move);
        for (const Move later : plies_[ply + 1].line) line.push_back(later);
        if (ply == 0) {
            root_move_key_ = G::move_key(move);
            root_score_ = score;
        }
    }

    CHESSRL_INLINE void reward_cutoff(const Position& position, Move move, const Tried& tried, Task task) {
        const int bonus = selectivity::cutoff_bonus(task.depth);
        Ply& here = plies_[task.ply];
        if (G::is_noisy(position, move)) {
            history_.reward_noisy(position, move, bonus);
        } else {
            here.killer_key = G::move_key(move);
            history_.reward_quiet(position, move, here.context, bonus);
            for (const Move other : tried.quiet) history_.reward_quiet(position, other, here.context, -bonus);
        }
        for (const Move other : tried.noisy) history_.reward_noisy(position, other, -bonus);
    }

    CHESSRL_INLINE void reward_move_under_way(const Ply& ply, int bonus) {
        if (ply.quiet_from != nullptr && !ply.passed)
            history_.reward_quiet(*ply.quiet_from, ply.quiet_move, ply.context, bonus);
    }

    E evaluator_;
    HashTable table_;
    MoveHistory<G> history_;
    CorrectionHistory<G> correction_;
    SearchBudget budget_;
    std::array<Ply, max_ply + 1> plies_;
    /// The game's positions as far back as one could repeat, then the current line's from `root_index_`.
    std::vector<std::uint64_t> hashes_;
    std::size_t root_index_ = 0;
    std::span<const Move> only_;
    const Tablebase<G>* tablebase_ = nullptr;
    std::uint64_t nodes_ = 0;
    std::uint64_t tablebase_hits_ = 0;
    int deepest_ply_ = 0;
    std::uint16_t root_move_key_ = 0;
    int root_score_ = 0;
    bool stopped_ = false;
};

}  // namespace chessrl::detail
