#pragma once

#include <chessrl/games/catalog.hpp>
#include <chessrl/models/evaluators/cached_evaluator.hpp>
#include <chessrl/models/evaluators/network_evaluator.hpp>
#include <chessrl/models/evaluators/nnue_evaluator.hpp>
#include <chessrl/models/nnue/nnue.hpp>
#include <chessrl/models/predictor.hpp>
#include <chessrl/search/alpha_beta.hpp>

namespace chessrl {

/// Alpha-beta searches, each with its own copy of `evaluator`.
template <Game G, Evaluator<G> E>
AgentFactory<G> alpha_beta_agents(const E& evaluator) {
    return [evaluator](const AgentOptions& options) { return std::make_unique<AlphaBeta<G, E>>(evaluator, options); };
}

/// Alpha-beta searches that run a model's network in floats at each node.
template <Game G>
AgentFactory<G> plain_searchers(const Model& model) {
    return [network = load_network_for_play(GameEncodings::of<G>(), model)](const AgentOptions& options) {
        const auto evaluator = [&] { return NetworkEvaluator<G>(network); };
        return std::make_unique<AlphaBeta<G, NetworkEvaluator<G>>>(evaluator(), options, evaluator);
    };
}

/// Alpha-beta searches on a model's values, incremental where the model allows.
template <Game G>
AgentFactory<G> model_searchers(const Model& model) {
    if (model.architecture != NnueWeights::architecture) return plain_searchers<G>(model);
    if constexpr (G::relations > 0) {
        return alpha_beta_agents<G>(CachedEvaluator<G, NnueEvaluator<G>>(NnueEvaluator<G>(model)));
    } else {
        return alpha_beta_agents<G>(NnueEvaluator<G>(model));
    }
}

/// Alpha-beta searches on piece values.
template <Game G>
AgentFactory<G> material_searchers() {
    return alpha_beta_agents<G>(MaterialEvaluator<G>{});
}

// The library's own games are compiled once, in the library.
#define CHESSRL_DECLARE(G)                                            \
    extern template AgentFactory<G> model_searchers<G>(const Model&); \
    extern template AgentFactory<G> plain_searchers<G>(const Model&); \
    extern template AgentFactory<G> material_searchers<G>();
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
