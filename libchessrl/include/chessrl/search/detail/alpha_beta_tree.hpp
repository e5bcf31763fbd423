#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/search/detail/correction_history.hpp>
#include <chessrl/search/detail/node.hpp>
#include <chessrl/search/detail/repetitions.hpp>
#include <chessrl/search/detail/score_units.hpp>
#include <chessrl/search/tablebase.hpp>

namespace chessrl::detail {

/// Principal-variation search of one tree to one depth. `AlphaBeta` calls it ever deeper.
template <Game G, Evaluator<G> E>
class AlphaBetaTree {
public:
    using Position = typename G::Position;
    using Move = typename G::Move;
    using Line = FixedList<Move, max_ply>;

    static constexpr int infinity = infinite_score;

    AlphaBetaTree(E evaluator, ScoreUnits units, HashTable table)
        : evaluator_(std::move(evaluator)), units_(units), table_(std::move(table)) {}

    /// Forgets all but the hash table, which it may share.
    void clear() {
        has_found_mate_ = false;
        history_.clear();
        correction_.clear();
    }

    void join_search(const HashTable& table) { table_.join_search(table); }

    /// Prepares for a new root, and returns its static score.
    CHESSRL_INLINE int start(const Request<G>& request) {
        const Position& root = request.game.position();
        repetitions_.start(request.game);
        only_ = request.only;
        budget_ = SearchBudget(request.limits);
        tablebase_ = request.tablebase;
        nodes_ = tablebase_hits_ = 0;
        deepest_ply_ = 0;
        stopped_ = false;
        root_move_key_ = 0;
        plies_[0].killer_key = 0;
        plies_[0].context = {};
        plies_[1].cutoffs = 0;
        root_move_nodes_.clear();
        table_.keep_mates(std::exchange(has_found_mate_, false));
        return evaluate_afresh(root);
    }

    CHESSRL_INLINE int evaluate_afresh(const Position& position) {
        evaluator_.reset(position);
        return units_.to_search(evaluator_.evaluate(position));
    }

    /// Limits the root to these moves, if there are any, and has it try the one with this key first.
    void focus(std::span<const Move> only, std::uint16_t first_key) {
        only_ = only;
        root_move_key_ = first_key;
    }

    /// Afterwards `line()` is the best line if a move beat alpha, even in a search that was stopped, and else empty.
    template <class Target>
    int search_root(const Position& root, int alpha, int beta, int depth) {
        root_depth_ = depth;
        const int score = search<Target>(root, {alpha, beta, depth, 0, false});
        if (is_mate(score)) table_.keep_mates(has_found_mate_ = true);
        return score;
    }

    [[nodiscard]] const Line& line() const { return plies_[0].line; }
    [[nodiscard]] int line_score() const { return root_score_; }
    [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
    /// The share of the nodes so far that went into this move of the root.
    [[nodiscard]] double node_share(Move move) const {
        const auto found = std::ranges::find(root_move_nodes_, move, &RootMove::move);
        return found == root_move_nodes_.end() ? 0 : static_cast<double>(found->nodes) / static_cast<double>(nodes_);
    }
    [[nodiscard]] std::uint64_t tablebase_hits() const { return tablebase_hits_; }
    [[nodiscard]] int deepest_ply() const { return deepest_ply_; }
    [[nodiscard]] const HashTable& table() const { return table_; }
    [[nodiscard]] const ScoreUnits& units() const { return units_; }
    [[nodiscard]] bool stopped() const { return stopped_; }
    SearchBudget& budget() { return budget_; }

private:
    using Task = NodeTask;
    using Node = NodeFacts;

    struct Ply {
        MoveContext<G> context;
        int static_score = 0;
        std::uint16_t killer_key = 0;
        bool passed = false;
        /// The move under way, if it is quiet, and by how many plies its search is reduced.
        const Position* quiet_from = nullptr;
        Move quiet_move{};
        int reduction = 0;
        /// How many of the nodes at this ply have been cut off since their grandparent was entered.
        int cutoffs = 0;
        Line line;
    };

    struct RootMove {
        Move move;
        std::uint64_t nodes;
    };

    /// What the test of a hash move's singularity has found.
    struct Singularity {
        /// In plies, and below zero if other moves are about as good.
        int extension = 0;
        std::optional<int> multi_cut{};
    };

    /// The moves of a node that have been searched or skipped.
    struct Tried {
        int count = 0;
        /// Those that were searched and did not cut it off.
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
        // The static score comes first, so that the hash entry has time to arrive from memory.
        Node node{.pv_node = task.pv_node(), .must_respond = Tactics<G>::must_respond(position)};
        if (!node.must_respond) {
            node.correction = correction_.of(position, plies_[ply].context);
            node.static_score = static_score(position, node.correction);
            node.improving = ply >= 2 && node.static_score > plies_[ply - 2].static_score;
        }
        plies_[ply].static_score = node.static_score;
        node.hit = table_.probe(table_key<G>(position), ply);
        node.hit.was_pv = node.hit.was_pv || node.pv_node;
        if (task.excluded_key == 0) {
            if (const auto known = settle<Target>(position, task, node)) return *known;
        }
        return search_moves<Target>(position, task, node);
    }

    /// Gives a node's score if its moves need no search, and else adjusts its depth.
    template <class Target>
    CHESSRL_INLINE std::optional<int> settle(const Position& position, Task& task, Node& node) {
        const int ply = task.ply;
        if (ply == 0 && root_move_key_ != 0) node.hit.move_key = root_move_key_;
        if (!node.pv_node && (node.hit.depth >= task.depth || node.hit.is_kept_mate) &&
            node.hit.settles(task.alpha, task.beta))
            return node.hit.score;
        if (tablebase_ != nullptr && ply > 0 && G::reversible_plies(position) == 0) [[unlikely]] {
            if (const auto known = probe_tablebase(position, ply)) return known;
        }

        plies_[ply + 1].killer_key = 0;
        plies_[ply + 2].cutoffs = 0;
        if (!node.must_respond) {
            if (ply > 0) task.depth += hindsight_adjustment(task);
            if (!node.pv_node && !is_decisive(task.beta)) {
                if (const auto bound = prune_node<Target>(position, task, node)) return bound;
            }
        }
        // Internal iterative reduction.
        if (task.depth >= 4 && node.hit.move_key == 0 && (node.pv_node || task.cut_node)) --task.depth;
        return std::nullopt;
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
        reward_move_under_way(last, std::clamp(gain, -100, 100) * selectivity::static_gain_bonus);
        if (last.reduction >= 3 && gain > 0) return 1;
        return last.reduction >= 1 && task.depth >= 2 && gain < -selectivity::hindsight_margin ? -1 : 0;
    }

    /// A score, if the mover is so far ahead or behind that its moves need no full search.
    template <class Target>
    CHESSRL_INLINE std::optional<int> prune_node(const Position& position, Task task, const Node& node) {
        using namespace selectivity;
        const int guess = node.hit.refine(node.static_score);
        if (task.depth <= 9 && guess >= task.beta + reverse_futility_margin(task.depth, node.improving))
            return (guess + task.beta) / 2;
        if (task.depth <= 3 && guess + razoring_margin(task.depth) <= task.alpha) {
            const int score = quiesce<Target>(position, task.alpha, task.beta, task.ply);
            if (score <= task.alpha) return score;
        }
        if constexpr (G::has_null_move) {
            if (const auto bound = null_move<Target>(position, task, node, guess)) return bound;
        }
        return task.depth >= 5 ? probcut<Target>(position, task, node) : std::nullopt;
    }

    /// A score, if the mover holds beta even when it passes.
    template <class Target>
    CHESSRL_INLINE std::optional<int> null_move(const Position& position, Task task, const Node& node, int guess) {
        // A root move is never answered by a pass, which would hide a zugzwang that it sets up.
        if (!task.cut_node || task.depth < 3 || task.ply <= 1 || plies_[task.ply - 1].passed || guess < task.beta ||
            node.static_score < task.beta + selectivity::null_move_margin(task.depth) || !G::may_pass(position))
            return std::nullopt;
        const int depth = task.depth - selectivity::null_move_reduction(task.depth, guess - task.beta);
        descend(task.ply, MoveContext<G>::none);
        plies_[task.ply].passed = true;
        const Position next = G::pass(position);
        const int score = repetitions_.after_pass(
            task.ply, [&] { return -search<Target>(next, task.probe(task.beta - 1, depth, false)); });
        plies_[task.ply].passed = false;
        if (stopped_) return 0;
        if (score < task.beta || in_zugzwang<Target>(position, task, depth)) return std::nullopt;
        return is_decisive(score) ? task.beta : score;
    }

    /// A score, if a capture beats beta by a wide margin in a shallow search.
    template <class Target>
    CHESSRL_INLINE std::optional<int> probcut(const Position& position, Task task, const Node& node) {
        const int margin = selectivity::probcut_margin(node.improving);
        const int raised = task.beta + margin;
        if (node.hit.bound != HashTable::none && node.hit.score < raised) return std::nullopt;
        Ply& here = plies_[task.ply];
        here.quiet_from = nullptr;
        here.reduction = 0;
        MovePicker<G, Target> picker(position, history_, here.context, 0, 0, true);
        for (Move move; picker.next(move);) {
            if (!see_ge<G, Target>(position, move, raised - here.static_score)) continue;
            const Position next = make(position, move, task.ply);
            int score = -quiesce<Target>(next, -raised, 1 - raised, task.ply + 1);
            if (score >= raised) score = -search<Target>(next, task.probe(raised - 1, task.depth - 4, !task.cut_node));
            evaluator_.pop();
            if (stopped_) return 0;
            if (score < raised) continue;
            table_.store(table_key<G>(position), task.ply,
                         {HashTable::lower, score, task.depth - 3, G::move_key(move), node.hit.was_pv});
            return is_decisive(score) ? score : score - margin;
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
    CHESSRL_INLINE int search_moves(const Position& position, Task task, Node& node) {
        const int ply = task.ply;
        Ply& here = plies_[ply];
        here.context.threats = G::threats(position);
        MovePicker<G, Target> picker(position, history_, here.context, node.hit.move_key, here.killer_key, false);
        Tried tried;
        HashTable::Hit best{HashTable::upper, -infinity, task.depth, 0, node.hit.was_pv};
        bool best_is_noisy = false;
        for (Move move; picker.next(move);) {
            if (ply == 0 && !only_.empty() && std::ranges::find(only_, move) == only_.end()) continue;
            const bool quiet = !Tactics<G>::is_noisy(position, move);
            const bool is_hash_move = G::move_key(move) == node.hit.move_key;
            if (is_hash_move) node.hash_move_is_noisy = !quiet;
            if (G::move_key(move) == task.excluded_key) continue;
            const MoveFacts facts{tried.count++, history_.score(position, move, here.context), quiet};
            const bool may_prune = ply > 0 && best.score >= -max_evaluation;
            if (may_prune && prune_move<G>(position, move, facts, task, node, picker)) continue;

            int depth = task.depth - 1;
            if (is_hash_move && may_be_singular(task, node)) {
                const Singularity verdict = test_singularity<Target>(position, task, node);
                if (stopped_) return 0;
                if (verdict.multi_cut) return *verdict.multi_cut;
                depth += verdict.extension;
            }
            const std::uint64_t nodes_before = nodes_;
            const Position next = make(position, move, ply);
            here.quiet_from = quiet ? &position : nullptr;
            here.quiet_move = move;
            here.reduction =
                late_move_reduction(facts, Tactics<G>::must_respond(next), task, node, plies_[ply + 1].cutoffs);
            const int score = search_move<Target>(next, task, node, depth, best.score);
            evaluator_.pop();
            if (stopped_) return 0;
            if (ply == 0) count_root_move(move, nodes_ - nodes_before);

            best.score = std::max(best.score, score);
            if (score > task.alpha) {
                task.alpha = score;
                best.move_key = G::move_key(move);
                best_is_noisy = !quiet;
                best.bound = score >= task.beta ? HashTable::lower : HashTable::exact;
                if (node.pv_node) extend_line(ply, move, score);
                if (score >= task.beta) {
                    ++here.cutoffs;
                    reward_cutoff(position, move, tried, task);
                    break;
                }
            }
            auto& failed = quiet ? tried.quiet : tried.noisy;
            if (failed.size() < failed.capacity) failed.push_back(move);
            // This spares generating moves that would all be pruned.
            if (task.depth == 1 && ply > 0 && !node.must_respond && best.score >= -max_evaluation &&
                here.static_score + selectivity::futility_margin(0) <= task.alpha)
                picker.skip_quiet_moves();
        }
        if (task.excluded_key != 0) return tried.count == 0 ? task.alpha : best.score;
        if (tried.count == 0) return score_without_moves(position, ply);
        // A shallow search that fails high by much is trusted only in part.
        if (!node.pv_node && best.score >= task.beta && !is_decisive(best.score) && !is_decisive(task.beta))
            best.score = (best.score * task.depth + task.beta) / (task.depth + 1);
        if (best.bound == HashTable::upper && ply > 0)
            reward_move_under_way(plies_[ply - 1], selectivity::refutation_bonus(task.depth));
        if (!node.must_respond && !best_is_noisy && !is_decisive(best.score))
            correction_.learn(position, here.context, best.refine(here.static_score) - here.static_score, task.depth);
        if (ply > 0 || only_.empty()) table_.store(table_key<G>(position), ply, best);
        return best.score;
    }

    [[nodiscard]] CHESSRL_INLINE bool may_be_singular(Task task, const Node& node) const {
        return task.depth >= selectivity::singular_depth && task.ply > 0 && task.ply < 2 * root_depth_ &&
               node.hit.depth >= task.depth - 3 && (node.hit.bound & HashTable::lower) != 0 &&
               !is_decisive(node.hit.score);
    }

    /// Searches the other moves to half the depth. If all are clearly worse than the hash move, that one is extended.
    /// If one of them beats beta too, the node is cut off.
    template <class Target>
    CHESSRL_INLINE Singularity test_singularity(const Position& position, Task task, const Node& node) {
        using namespace selectivity;
        const int bound = node.hit.score - singular_margin(task.depth);
        const int others = search<Target>(
            position, {bound - 1, bound, (task.depth - 1) / 2, task.ply, task.cut_node, node.hit.move_key});
        if (others < bound) {
            if (node.pv_node || others >= bound - double_extension_margin) return {1};
            return {!node.hash_move_is_noisy && others < bound - triple_extension_margin ? 3 : 2};
        }
        if (others >= task.beta && !node.pv_node && !is_decisive(others)) return {0, others};
        return {node.hit.score >= task.beta || task.cut_node ? -2 : 0};
    }

    /// Tests a later move cheaply, and searches it in full only if it passes. `best` is the score of the earlier ones.
    template <class Target>
    CHESSRL_INLINE int search_move(const Position& next, Task task, const Node& node, int depth, int best) {
        if (best != -infinity || !node.pv_node) {
            const int reduced = depth - plies_[task.ply].reduction;
            int score = -search<Target>(next, task.probe(task.alpha, reduced, reduced < depth || !task.cut_node));
            plies_[task.ply].reduction = 0;
            if (score > task.alpha && reduced < depth) {
                if (task.ply > 0) depth += selectivity::research_adjustment(depth, score - best);
                if (reduced < depth) score = -search<Target>(next, task.probe(task.alpha, depth, !task.cut_node));
            }
            if (score <= task.alpha || !node.pv_node) return score;
        }
        return -search<Target>(next, {-task.beta, -task.alpha, depth, task.ply + 1, false});
    }

    /// The quiescence search follows noisy moves and forced replies until the static score can be trusted.
    template <class Target>
    CHESSRL_INLINE int quiesce_node(const Position& position, int alpha, int beta, int ply) {
        if (const auto known = enter(position, ply)) return *known;
        const bool pv_node = beta - alpha > 1;
        const bool must_respond = Tactics<G>::must_respond(position);
        const int standing =
            must_respond ? -infinity : static_score(position, correction_.of(position, plies_[ply].context));
        const HashTable::Hit hit = table_.probe(table_key<G>(position), ply);
        if (hit.is_kept_mate || (!pv_node && hit.settles(alpha, beta))) return hit.score;
        HashTable::Hit best{HashTable::upper, must_respond ? -infinity : hit.refine(standing), 0, 0, hit.was_pv};
        if (best.score >= beta) return best.score;
        alpha = std::max(alpha, best.score);

        if (must_respond) plies_[ply].context.threats = {};
        MovePicker<G, Target> picker(position, history_, plies_[ply].context, must_respond ? hit.move_key : 0, 0,
                                     !must_respond);
        int count = 0;
        for (Move move; (must_respond || count < selectivity::quiescence_moves) && picker.next(move);) {
            const int shortfall = alpha - standing - selectivity::quiescence_margin;
            if (!must_respond && !could_make_up<G, Target>(position, move, shortfall)) continue;
            ++count;
            const int score = -quiesce<Target>(make(position, move, ply), -beta, -alpha, ply + 1);
            evaluator_.pop();
            if (stopped_) return 0;
            best.score = std::max(best.score, score);
            if (score > alpha) {
                alpha = score;
                best.move_key = G::move_key(move);
                if (pv_node) extend_line(ply, move, score);
                if (score >= beta) {
                    best.bound = HashTable::lower;
                    break;
                }
            }
            if (best.score >= -max_evaluation) picker.skip_quiet_moves();
        }
        if (best.score == -infinity) return score_without_moves(position, ply);
        if (hit.depth == 0) table_.store(table_key<G>(position), ply, best);
        return best.score;
    }

    /// Notes a node, and gives its score if it need not be searched: the end of the game, the deepest ply, or a stop.
    CHESSRL_INLINE std::optional<int> enter(const Position& position, int ply) {
        plies_[ply].line.clear();
        repetitions_.enter(position, ply);
        if (ply == 0) return std::nullopt;
        deepest_ply_ = std::max(deepest_ply_, ply);
        stopped_ = stopped_ || budget_.exhausted(nodes_);
        if (stopped_) return 0;
        if (G::rule_draw(position) != nullptr) [[unlikely]] {
            return has_moves(position) ? 0 : score_without_moves(position, ply);
        }
        if (G::may_be_over(position) && !has_moves(position)) return score_without_moves(position, ply);
        if (repetitions_.is_draw(position, ply)) return 0;
        if (ply >= max_ply - 1) return static_score(position, 0);
        return std::nullopt;
    }

    CHESSRL_INLINE int static_score(const Position& position, int correction) {
        const int score = faded<G>(units_.to_search(evaluator_.evaluate(position)), position);
        return std::clamp(score + correction, -max_evaluation, max_evaluation);
    }

    [[nodiscard]] int score_without_moves(const Position& position, int ply) const {
        if (G::typical_margin > 0 && units_.counts_margins()) return units_.to_search(margin_score<G>(position));
        return reward(G::outcome_without_moves(position).result, G::side_to_move(position)) * (win_score - ply);
    }

    /// Out of line, so that the move generator is not copied into every node for a rare case.
    [[gnu::noinline]] static bool has_moves(const Position& position) { return G::count_moves(position) > 0; }

    CHESSRL_INLINE void descend(int ply, int move_number) {
        plies_[ply + 1].context.last = move_number;
        plies_[ply + 1].context.before = plies_[ply].context.last;
        ++nodes_;
    }

    CHESSRL_INLINE Position make(const Position& position, Move move, int ply) {
        descend(ply, MoveContext<G>::number(position, move));
        Position next = G::play(position, move);
        table_.prefetch(table_key<G>(next));
        evaluator_.push(position, move);
        return next;
    }

    void count_root_move(Move move, std::uint64_t nodes) {
        const auto found = std::ranges::find(root_move_nodes_, move, &RootMove::move);
        if (found == root_move_nodes_.end()) return root_move_nodes_.push_back({move, nodes});
        found->nodes += nodes;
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
        const int penalty = selectivity::failure_penalty(task.depth);
        Ply& here = plies_[task.ply];
        if (Tactics<G>::is_noisy(position, move)) {
            history_.reward_noisy(position, move, bonus);
        } else {
            here.killer_key = G::move_key(move);
            history_.reward_quiet(position, move, here.context, bonus);
            for (const Move other : tried.quiet) history_.reward_quiet(position, other, here.context, -penalty);
        }
        for (const Move other : tried.noisy) history_.reward_noisy(position, other, -penalty);
    }

    CHESSRL_INLINE void reward_move_under_way(const Ply& ply, int bonus) {
        if (ply.quiet_from != nullptr && !ply.passed)
            history_.reward_quiet(*ply.quiet_from, ply.quiet_move, ply.context, bonus);
    }

    E evaluator_;
    ScoreUnits units_;
    HashTable table_;
    MoveHistory<G> history_;
    CorrectionHistory<G> correction_;
    SearchBudget budget_;
    std::array<Ply, max_ply + 2> plies_;
    FixedList<RootMove, G::MoveList::capacity> root_move_nodes_;
    Repetitions<G> repetitions_;
    std::span<const Move> only_;
    const Tablebase<G>* tablebase_ = nullptr;
    std::uint64_t nodes_ = 0;
    std::uint64_t tablebase_hits_ = 0;
    int deepest_ply_ = 0;
    std::uint16_t root_move_key_ = 0;
    int root_score_ = 0;
    int root_depth_ = 0;
    bool stopped_ = false;
    /// Whether this search has found a mate at its root, for either side.
    bool has_found_mate_ = false;
};

}  // namespace chessrl::detail
