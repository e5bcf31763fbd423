#pragma once

#include <chessrl/core/error.hpp>
#include <chessrl/search/detail/alpha_beta_tree.hpp>

namespace chessrl {

/// Alpha-beta search by iterative deepening, for any game and evaluator. On one thread and under depth or node limits
/// it is deterministic. More threads search the same root, and help only through the hash table (lazy SMP).
template <Game G, Evaluator<G> E>
class AlphaBeta final : public Agent<G> {
public:
    /// Each further thread gets `another()`, or else a copy of the evaluator. Unless the evaluator's `units` are given,
    /// the search measures them, and gives its scores back in those units.
    explicit AlphaBeta(E evaluator, const AgentOptions& options = {}, const std::function<E()>& another = {},
                       std::optional<ScoreUnits> units = {})
        : table_(options.hash_bytes), threads_(options.threads) {
        if (!units) units = measure_units<G>(evaluator);
        const auto helpers_evaluator = [&]() -> E {
            if (another) return another();
            if constexpr (std::copy_constructible<E>) return evaluator;
            fail("a search on several threads needs an evaluator for each");
        };
        for (int thread = 1; threads_ && thread < threads_->workers(); ++thread)
            trees_.push_back(std::make_unique<Tree>(helpers_evaluator(), *units, table_));
        trees_.push_back(std::make_unique<Tree>(std::move(evaluator), *units, table_));
    }

    void new_game(std::uint64_t /*seed*/) override {
        table_.clear();
        // Clearing on all the threads also starts them, which then costs no time in the first search.
        if (trees_.size() == 1) return trees_[0]->clear();
        threads_->for_each(trees_.size(), [&](std::size_t index, int /*worker*/) { trees_[index]->clear(); });
    }

    Decision<G> choose(const Request<G>& request) override {
        table_.new_search();
        for (const auto& tree : trees_) tree->join_search(table_);
        const bool counted = request.limits.nodes > 0 || request.limits.soft_nodes > 0;
        return trees_.size() == 1 || counted ? search(*trees_[0], request) : search_together(request);
    }

    std::optional<int> static_score(const typename G::Position& position) override {
        Tree& tree = *trees_[0];
        return tree.units().to_decision(isa::run([&] { return tree.evaluate_afresh(position); }));
    }

private:
    using Tree = detail::AlphaBetaTree<G, E>;
    static constexpr int max_depth = 100;

    static Decision<G> search(Tree& tree, const Request<G>& request) {
        return isa::dispatch([&]<class Target>(Target) { return deepen<Target>(tree, request); });
    }

    /// The first tree decides, and the others search until it has.
    Decision<G> search_together(const Request<G>& request) {
        SearchSignals over;
        std::atomic<std::uint64_t> helpers_nodes = 0;
        const auto lead = [&] {
            Request<G> own = request;
            own.on_progress = [&](Decision<G> so_far) {
                so_far.nodes += helpers_nodes;
                if (request.on_progress) request.on_progress(so_far);
            };
            const std::shared_ptr<void> at_any_exit(nullptr, [&](void*) { over.stop = true; });
            return search(*trees_[0], own);
        };
        const auto help = [&](Tree& tree) {
            std::uint64_t counted = 0;
            const auto count = [&](const Decision<G>& so_far) {
                helpers_nodes += so_far.nodes - std::exchange(counted, so_far.nodes);
            };
            count(search(tree, {request.game, {.signals = &over}, request.only, count, 1, request.tablebase}));
        };
        Decision<G> decision;
        threads_->for_each(trees_.size(), [&](std::size_t index, int /*worker*/) {
            if (index == 0) {
                decision = lead();
            } else {
                help(*trees_[index]);
            }
        });
        decision.nodes += helpers_nodes;
        return decision;
    }

    template <class Target>
    static Decision<G> deepen(Tree& tree, const Request<G>& request) {
        const Limits& limits = request.limits;
        Decision<G> decision;
        decision.score = Target::call([&] { return tree.start(request); });
        const bool forced = limits.clock && request.candidates().size() == 1;
        const int last_depth = limits.depth > 0 ? std::min(limits.depth, max_depth) : max_depth;

        Confidence confidence;
        int average_score = decision.score;
        for (int depth = 1; depth <= last_depth; ++depth) {
            const int score_before = decision.score;
            const std::uint16_t before = depth > 1 ? G::move_key(decision.best()) : 0;
            aspiration_search<Target>(tree, request.game.position(), depth, average_score, decision);
            const bool starts_anew = depth == 1 || is_decisive(score_before);
            average_score = starts_anew ? decision.score : (average_score + decision.score) / 2;
            if (request.lines > 1 && !decision.line.empty()) add_lines<Target>(tree, request, depth, decision);
            if (tree.stopped()) break;
            confidence = {
                .steady_iterations = before == G::move_key(decision.best()) ? confidence.steady_iterations + 1 : 0,
                .node_share = tree.node_share(decision.best()),
                .score_drop = confidence.score_drop / 2 + score_before - decision.score};
            if (forced || (request.lines == 1 && mate_is_settled(decision, limits)) || depth == last_depth) break;
            if (!tree.budget().allows_iteration(tree.nodes(), confidence.time_factor())) break;
            if (request.on_progress) request.on_progress(finished(tree, decision, request));
        }
        return finished(tree, decision, request);
    }

    /// Searches in a narrow window around `guess`, and widens it until the score falls inside.
    template <class Target>
    static void aspiration_search(Tree& tree, const typename G::Position& root, int depth, int guess,
                                  Decision<G>& decision) {
        const bool is_narrow = depth >= 5 && !is_decisive(decision.score);
        int margin = is_narrow ? detail::selectivity::aspiration_margin(guess) : 2 * Tree::infinity;
        int alpha = std::max(guess - margin, -Tree::infinity);
        int beta = std::min(guess + margin, Tree::infinity);
        // A move that has failed high is confirmed at less depth.
        for (int fail_highs = 0;;) {
            const int score = tree.template search_root<Target>(root, alpha, beta, depth - std::min(fail_highs, 2));
            if (!tree.line().empty()) {
                decision.line = tree.line();
                decision.score = tree.line_score();
                decision.depth = depth;
                decision.is_lower_bound = decision.score >= beta;
            }
            if (tree.stopped() || (score > alpha && score < beta)) return;
            margin += margin / 2;
            fail_highs = score >= beta && !is_decisive(score) ? fail_highs + 1 : 0;
            if (score <= alpha) {
                beta = (alpha + beta + 2) / 2;
                alpha = std::max(score - margin, -Tree::infinity);
                continue;
            }
            beta = std::min(score + margin, Tree::infinity);
        }
    }

    /// Searches again without each best move in turn. After a stop, the lines of the last depth stand.
    template <class Target>
    static void add_lines(Tree& tree, const Request<G>& request, int depth, Decision<G>& decision) {
        std::vector<Decision<G>> earlier = std::exchange(decision.others, {});
        std::erase_if(earlier, [&](const Decision<G>& other) { return other.best() == decision.best(); });
        std::vector<Decision<G>> found{decision};
        for (auto left = request.candidates();
             std::ssize(found) < request.lines && left.size() > 1 && !tree.stopped();) {
            left.set_end(std::remove(left.begin(), left.end(), found.back().best()));
            Decision<G> next = found.size() <= earlier.size() ? earlier[found.size() - 1] : found.back();
            tree.focus(left, G::move_key(next.best()));
            aspiration_search<Target>(tree, request.game.position(), depth, next.score, next);
            found.push_back(next);
        }
        if (!tree.stopped()) {
            std::ranges::sort(found, std::greater(), &Decision<G>::score);
            decision = found[0];
            earlier.assign(found.begin() + 1, found.end());
        }
        decision.others = std::move(earlier);
        tree.focus(request.only, G::move_key(decision.best()));
    }

    /// Whether the mate that was asked for is found, or one is known so well that deeper search only wastes time.
    static bool mate_is_settled(const Decision<G>& decision, const Limits& limits) {
        if (!is_mate(decision.score)) return false;
        if (decision.score > 0 && moves_to_mate(decision.score) <= limits.mate) return true;
        return limits.depth == 0 && decision.depth >= 2 * (win_score - std::abs(decision.score)) + 4;
    }

    static Decision<G> finished(Tree& tree, Decision<G> decision, const Request<G>& request) {
        if (decision.line.empty()) decision.line.push_back(request.candidates()[0]);
        decision.score = tree.units().to_decision(decision.score);
        for (Decision<G>& other : decision.others) other.score = tree.units().to_decision(other.score);
        decision.nodes = tree.nodes();
        decision.seconds = tree.budget().seconds();
        decision.selective_depth = tree.deepest_ply();
        decision.tablebase_hits = tree.tablebase_hits();
        if (request.on_progress) decision.hash_fill = tree.table().fill();
        return decision;
    }

    HashTable table_;
    std::shared_ptr<Executor> threads_;
    std::vector<std::unique_ptr<Tree>> trees_;
};

}  // namespace chessrl
