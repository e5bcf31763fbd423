#pragma once

#include <chessrl/models/valuer.hpp>
#include <chessrl/search/scoring_agent.hpp>

namespace chessrl {

/// Plays the move that a policy finds likeliest, with no search.
template <Game G>
class PolicyAgent final : public ScoringAgent<G> {
public:
    explicit PolicyAgent(std::shared_ptr<const ActorCritic> network) : network_(std::move(network)) {}

    int keep_best(const GameState<G>& game, typename G::MoveList& moves) override {
        batch_.clear();
        network_->encoding().template add<G>(game.position(), moves, batch_);
        inference_.run(*network_, network_->parameters(), batch_);
        this->keep_highest(moves, 0.0F, [&](std::size_t i, float /*best*/) { return inference_.probabilities(0)[i]; });
        return logit_to_score(value_to_logit(inference_.value(0)));
    }

private:
    std::shared_ptr<const ActorCritic> network_;
    PolicyBatch batch_;
    PolicyInference inference_;
};

template <Game G>
AgentFactory<G> policy_agents(const Model& model) {
    const auto network = std::make_shared<const ActorCritic>(BoardState::of<G>(model.encoding), model);
    return [network](const AgentOptions&) { return std::make_unique<PolicyAgent<G>>(network); };
}

}  // namespace chessrl
