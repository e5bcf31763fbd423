#pragma once

#include <chessrl/models/predictor.hpp>
#include <chessrl/search/scoring_agent.hpp>

namespace chessrl {

/// Plays the move that a policy finds likeliest, with no search.
template <Game G>
class PolicyAgent final : public ScoringAgent<G> {
public:
    explicit PolicyAgent(std::unique_ptr<Predictor<G>> predictor) : predictor_(std::move(predictor)) {}

    int keep_best(const GameState<G>& game, typename G::MoveList& moves) override {
        predictor_->add(game.position(), moves);
        const Predictions& answers = predictor_->run();
        this->keep_highest(moves, 0.0F, [&](std::size_t i, float /*best*/) { return answers.probabilities(0)[i]; });
        return logit_to_score(value_to_logit(answers.value(0)));
    }

private:
    std::unique_ptr<Predictor<G>> predictor_;
};

template <Game G>
AgentFactory<G> policy_agents(const Model& model) {
    return
        [make = policy_predictors<G>(model)](const AgentOptions&) { return std::make_unique<PolicyAgent<G>>(make()); };
}

}  // namespace chessrl
