#pragma once

#include <chessrl/models/detail/predictor.hpp>
#include <chessrl/search/detail/scoring_agent.hpp>

namespace chessrl {

/// Makes each legal move, scores the positions that result in one batch, and takes the one that is worst for the
/// opponent. It generates no reply, and asks the rules nothing about those positions.
template <Game G>
class AfterstateAgent final : public ScoringAgent<G> {
public:
    explicit AfterstateAgent(std::unique_ptr<Predictor<G>> predictor) : predictor_(std::move(predictor)) {}

    int keep_best(const GameState<G>& game, typename G::MoveList& moves) override {
        afterstates_.clear();
        for (const auto move : moves) afterstates_.push_back(G::play(game.position(), move));
        const std::span<const float> logits = predictor_->logits(afterstates_);
        return logit_to_score(
            this->keep_highest(moves, 0.0F, [&](std::size_t i, float /*best*/) { return -logits[i]; }));
    }

private:
    std::unique_ptr<Predictor<G>> predictor_;
    std::vector<typename G::Position> afterstates_;
};

template <Game G>
AgentFactory<G> afterstate_agents(const Model& model) {
    return [make_predictor = model_predictors<G>(model)](const AgentOptions&) {
        return std::make_unique<AfterstateAgent<G>>(make_predictor());
    };
}

}  // namespace chessrl
