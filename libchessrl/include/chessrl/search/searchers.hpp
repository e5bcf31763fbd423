#pragma once

#include <chessrl/games/catalog.hpp>
#include <chessrl/models/nnue_evaluator.hpp>
#include <chessrl/search/alpha_beta.hpp>

namespace chessrl {

/// Alpha-beta searches, each with its own copy of `evaluator`.
template <Game G, Evaluator<G> E>
AgentFactory<G> alpha_beta_agents(E evaluator) {
    return [evaluator](const AgentOptions& options) { return std::make_unique<AlphaBeta<G, E>>(evaluator, options); };
}

/// Alpha-beta searches on a model's values.
template <Game G>
AgentFactory<G> model_searchers(const Model& model) {
    return alpha_beta_agents<G>(NnueEvaluator<G>(model));
}

/// Alpha-beta searches on piece values.
template <Game G>
AgentFactory<G> material_searchers() {
    return alpha_beta_agents<G>(MaterialEvaluator<G>{});
}

// The library's own games are compiled once, in the library.
#define CHESSRL_DECLARE(G)                                            \
    extern template AgentFactory<G> model_searchers<G>(const Model&); \
    extern template AgentFactory<G> material_searchers<G>();
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
