#pragma once

#include <chessrl/search/detail/mcts_search.hpp>

namespace chessrl {

/// A Monte Carlo tree search as a player, for any game and any model with a policy and a value. It keeps the part of
/// its tree that the game has gone into. A node is one simulation, and a depth of N stands for 32 N^2 of them. Under
/// those limits its moves follow from its seed. See docs/mcts.md.
template <Game G>
class Mcts final : public Agent<G> {
public:
    explicit Mcts(std::unique_ptr<Predictor<G>> predictor, const MctsOptions& options = {})
        : predictor_(std::move(predictor)),
          search_(options),
          batch_(options.batch),
          temperature_(options.temperature) {}

    void new_game(std::uint64_t seed) override {
        random_ = Random(seed);
        reusable_ = false;
        cache_.clear();
    }

    Decision<G> choose(const Request<G>& request) override {
        const Limits& limits = request.limits;
        SearchBudget budget(limits);
        const auto moves = request.candidates();
        std::uint64_t simulations = limits.nodes > 0 ? limits.nodes : limits.soft_nodes;
        if (limits.depth > 0)
            simulations = std::min(simulations > 0 ? simulations : UINT64_MAX, nodes_at(limits.depth));
        if (limits.clock && moves.size() == 1) simulations = 1;

        move_root(request);
        search_.start(request.game, moves, simulations, Random(random_.next()));
        for (int depth = 1; !search_.done();) {
            if (!run_batch(budget, 0)) break;
            if (search_.simulations() < nodes_at(depth)) continue;
            if (request.on_progress) request.on_progress(decision(budget, 0));
            ++depth;
        }
        reusable_ = request.only.empty();
        Decision<G> chosen = decision(budget, temperature_);
        const bool mate_is_too_long =
            limits.mate > 0 && chosen.score > 0 && is_mate(chosen.score) && moves_to_mate(chosen.score) > limits.mate;
        if (mate_is_too_long && (simulations == 0 || chosen.nodes < simulations))
            shorten_mate(request, budget, simulations > 0 ? simulations - chosen.nodes : 0, chosen);
        return chosen;
    }

    /// The root's visits, values and improved policy after the last `choose`, in the order of its `candidates`.
    [[nodiscard]] const MctsResult& result() const { return result_; }
    /// The simulations in the tree, with those kept from earlier moves.
    [[nodiscard]] std::uint32_t visits() const { return search_.visits(); }

private:
    static std::uint64_t nodes_at(std::uint64_t depth) { return 32 * depth * depth; }

    /// Returns whether the budget allows another batch. `spent` counts the simulations of an earlier tree.
    bool run_batch(SearchBudget& budget, std::uint64_t spent) {
        // A small tree takes small batches, since they lack its guidance.
        const std::size_t size = std::min<std::size_t>(batch_, 1 + search_.visits() / 8);
        if (search_.ask(*predictor_, cache_, size, 4 * size) > 0) search_.receive(predictor_->run(), 0, cache_);
        return budget.allows_iteration(spent + search_.simulations(), 1);
    }

    /// The solver stops at the first win that it proves. This looks for one as short as the request asks, in a new
    /// tree, and leaves the chosen line as it is if there is none.
    void shorten_mate(const Request<G>& request, SearchBudget& budget, std::uint64_t simulations, Decision<G>& chosen) {
        reusable_ = false;
        search_.forget();
        search_.start(request.game, request.candidates(), simulations, Random(random_.next()), request.limits.mate);
        while (run_batch(budget, chosen.nodes) && !search_.done()) continue;
        const std::uint64_t nodes = chosen.nodes + search_.simulations();
        if (search_.result(0).score > chosen.score) chosen = decision(budget, 0);
        chosen.nodes = nodes;
        chosen.seconds = budget.seconds();
    }

    /// Keeps the tree if the request's game goes on from the last one's.
    void move_root(const Request<G>& request) {
        const std::span played = request.game.moves();
        const std::size_t known = root_.moves().size();
        const bool goes_on = std::exchange(reusable_, false) && request.only.empty() && played.size() >= known &&
                             G::format_position(root_.start()) == G::format_position(request.game.start()) &&
                             std::ranges::equal(root_.moves(), played.first(known));
        if (!goes_on) search_.forget();
        for (const auto move : played.subspan(goes_on ? known : played.size())) {
            const auto moves = root_.legal_moves();
            search_.advance(static_cast<std::uint32_t>(std::ranges::find(moves, move) - moves.begin()));
            root_.play(move);
        }
        root_ = request.game;
    }

    Decision<G> decision(const SearchBudget& budget, double temperature) {
        result_ = search_.result(temperature);
        Decision<G> decision{search_.line_after(result_.choice), result_.score, 1, search_.simulations(),
                             budget.seconds()};
        while (nodes_at(decision.depth + 1) <= decision.nodes) ++decision.depth;
        return decision;
    }

    std::unique_ptr<Predictor<G>> predictor_;
    MctsSearch<G> search_;
    EvaluationCache cache_;
    std::size_t batch_;
    double temperature_;
    Random random_;
    GameState<G> root_;
    bool reusable_ = false;
    MctsResult result_;
};

/// Searches on any policy and value, each with a predictor of its own.
template <Game G>
AgentFactory<G> mcts_agents(const PredictorFactory<G>& make, const MctsOptions& options = {}) {
    validated(options);
    return [make, options](const AgentOptions&) { return std::make_unique<Mcts<G>>(make(), options); };
}

template <Game G>
AgentFactory<G> mcts_agents(const Model& model, const MctsOptions& options = {}) {
    return mcts_agents<G>(policy_predictors<G>(model), options);
}

#define CHESSRL_DECLARE(G)                                                                          \
    extern template AgentFactory<G> mcts_agents<G>(const PredictorFactory<G>&, const MctsOptions&); \
    extern template AgentFactory<G> mcts_agents<G>(const Model&, const MctsOptions&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
