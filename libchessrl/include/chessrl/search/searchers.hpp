#pragma once

#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/models/detail/predictor.hpp>
#include <chessrl/models/evaluators/detail/cached_evaluator.hpp>
#include <chessrl/models/evaluators/detail/network_evaluator.hpp>
#include <chessrl/models/evaluators/detail/nnue_evaluator.hpp>
#include <chessrl/models/nnue/detail/nnue.hpp>
#include <chessrl/search/detail/alpha_beta.hpp>

namespace chessrl {

/// Alpha-beta searches, each with its own copy of `evaluator`. Its `units` are measured unless they are given.
template <Game G, Evaluator<G> E>
AgentFactory<G> alpha_beta_agents(E evaluator, std::optional<ScoreUnits> units = {}) {
    if (!units) units = measure_units<G>(evaluator);
    return [evaluator, units](const AgentOptions& options) {
        return std::make_unique<AlphaBeta<G, E>>(evaluator, options, nullptr, units);
    };
}

/// What the scores of a search on a model are for.
enum class SearchUse : std::uint8_t {
    /// They mean the same for every model, so that they can be shown, compared and stored.
    play,
    /// They are the targets of a trained network, so they stay `score_per_logit` times its own logits.
    fine_tuning,
    /// The same for a network that started from random weights. Its scores are still growing into the search's units,
    /// so they are not measured.
    learning_from_zero,
};

namespace detail {

template <Game G, Evaluator<G> E>
ScoreUnits units_of_model(E& evaluator, const Model& model, SearchUse use) {
    if (use == SearchUse::learning_from_zero) return ScoreUnits().with_margins();
    const ScoreUnits units = measure_units<G>(evaluator);
    if (use == SearchUse::fine_tuning) return units.with_margins();
    // A network that learned from results gives true logits, however weak it is. A plain one has another engine's
    // units, and so does one whose scores are larger than those of a well-trained network.
    const std::optional<NnueDesign> design = nnue_design_of(model);
    const bool has_foreign_units = (design && design->is_plain()) || (G::typical_swing > 0 && units.shrinks());
    return has_foreign_units ? units.with_normalised_decisions() : units;
}

}  // namespace detail

/// Alpha-beta searches that run a model's network in floats at each node.
template <Game G>
AgentFactory<G> float_searchers(const Model& model, SearchUse use = SearchUse::play) {
    const auto evaluator = [network = load_network_for_play(GameEncodings::of<G>(), model)] {
        return NetworkEvaluator<G>(network);
    };
    NetworkEvaluator<G> sample = evaluator();
    return [evaluator, units = detail::units_of_model<G>(sample, model, use)](const AgentOptions& options) {
        return std::make_unique<AlphaBeta<G, NetworkEvaluator<G>>>(evaluator(), options, evaluator, units);
    };
}

/// Alpha-beta searches on a model's values, incremental where the model allows.
template <Game G>
AgentFactory<G> model_searchers(const Model& model, SearchUse use = SearchUse::play) {
    if (model.architecture != NnueWeights::architecture) return float_searchers<G>(model, use);
    NnueEvaluator<G> evaluator(with_logit_scores(model));
    const ScoreUnits units = detail::units_of_model<G>(evaluator, model, use);
    if constexpr (G::relations > 0) {
        return alpha_beta_agents<G>(CachedEvaluator<G, NnueEvaluator<G>>(std::move(evaluator)), units);
    } else {
        return alpha_beta_agents<G>(std::move(evaluator), units);
    }
}

/// Alpha-beta searches on piece values, which are in the search's units by their definition.
template <Game G>
AgentFactory<G> material_searchers() {
    return alpha_beta_agents<G>(MaterialEvaluator<G>{}, ScoreUnits());
}

// The library's own games are compiled once, in the library.
#define CHESSRL_DECLARE(G)                                                       \
    extern template AgentFactory<G> model_searchers<G>(const Model&, SearchUse); \
    extern template AgentFactory<G> float_searchers<G>(const Model&, SearchUse); \
    extern template AgentFactory<G> material_searchers<G>();
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
