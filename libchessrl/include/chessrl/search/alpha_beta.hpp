#pragma once

#include <chessrl/search/alpha_beta_tree.hpp>

namespace chessrl {

/// Alpha-beta search by iterative deepening, for any game and evaluator. Under depth and node limits it is
/// deterministic.
template <Game G, Evaluator<G> E>
class AlphaBeta final : public Agent<G> {
public:
    explicit AlphaBeta(E evaluator, const AgentOptions& options = {})
        : tree_(std::move(evaluator), options.hash_bytes) {}

    void new_game(std::uint64_t /*seed*/) override { tree_.clear(); }

    Decision<G> choose(const Request<G>& request) override {
        return isa::dispatch([&]<class Target>(Target) { return deepen<Target>(request); });
    }

private:
    using Tree = detail::AlphaBetaTree<G, E>;
    static constexpr int max_depth = 100;

    template <class Target>
    Decision<G> deepen(const Request<G>& request) {
        const Limits& limits = request.limits;
        Decision<G> decision;
        decision.score = Target::call([&] { return tree_.start(request); });
        const bool forced = limits.clock && request.candidates().size() == 1;
        const int last_depth = limits.depth > 0 ? std::min(limits.depth, max_depth) : max_depth;

        for (int depth = 1, steady = 0; depth <= last_depth; ++depth) {
            const std::uint16_t before = depth > 1 ? G::move_key(decision.best()) : 0;
            aspire<Target>(request.game.position(), depth, decision);
            if (tree_.stopped()) break;
            steady = before == G::move_key(decision.best()) ? steady + 1 : 0;
            if (forced || mate_is_settled(decision, limits) || depth == last_depth) break;
            if (!tree_.budget().allows_iteration(tree_.nodes(), steady)) break;
            if (request.on_progress) request.on_progress(finished(decision, request));
        }
        return finished(decision, request);
    }

    /// Searches in a narrow window around the last score, and widens it until the score falls inside.
    template <class Target>
    void aspire(const typename G::Position& root, int depth, Decision<G>& decision) {
        int margin = depth >= 5 && !is_decisive(decision.score) ? 24 : 2 * Tree::infinity;
        int alpha = std::max(decision.score - margin, -Tree::infinity);
        int beta = std::min(decision.score + margin, Tree::infinity);
        while (true) {
            const int score = tree_.template search_root<Target>(root, alpha, beta, depth);
            if (!tree_.line().empty()) {
                decision.line = tree_.line();
                decision.score = tree_.line_score();
                decision.depth = depth;
            }
            if (tree_.stopped() || (score > alpha && score < beta)) return;
            margin *= 2;
            if (score <= alpha) alpha = std::max(score - margin, -Tree::infinity);
            if (score >= beta) beta = std::min(score + margin, Tree::infinity);
        }
    }

    /// Whether the mate that was asked for is found, or one is known so well that deeper search only wastes time.
    static bool mate_is_settled(const Decision<G>& decision, const Limits& limits) {
        if (!is_decisive(decision.score)) return false;
        if (decision.score > 0 && moves_to_mate(decision.score) <= limits.mate) return true;
        return limits.depth == 0 && decision.depth >= 2 * (win_score - std::abs(decision.score)) + 4;
    }

    Decision<G> finished(Decision<G> decision, const Request<G>& request) {
        if (decision.line.empty()) decision.line.push_back(request.candidates()[0]);
        decision.nodes = tree_.nodes();
        decision.seconds = tree_.budget().seconds();
        return decision;
    }

    Tree tree_;
};

}  // namespace chessrl
