#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/detail/predictor.hpp>
#include <chessrl/search/detail/scoring_agent.hpp>
#include <chessrl/search/detail/temperature.hpp>

namespace chessrl {

struct PolicyOptions {
    double temperature = 0;
    bool sees_endings = true;

    SettingList describe() {
        return {{"temperature", temperature, 0, 100, "The move is drawn at this temperature; 0 plays the likeliest"},
                {"sees_endings", sees_endings, "It takes a mate in one, and avoids a stalemate unless it is behind"}};
    }
};

/// Plays by a policy, with no search.
template <Game G>
class PolicyAgent final : public ScoringAgent<G> {
public:
    using MoveList = typename G::MoveList;

    explicit PolicyAgent(std::unique_ptr<Predictor<G>> predictor, const PolicyOptions& options = {})
        : predictor_(std::move(predictor)), options_(options) {}

    int keep_best(const GameState<G>& game, MoveList& moves) override {
        predictor_->add(game.position(), moves);
        const Predictions& answers = predictor_->run();
        chances_.assign(answers.probabilities(0).begin(), answers.probabilities(0).end());
        if (options_.sees_endings) keep_best_endings(game.position(), answers.value(0), moves);

        if (options_.temperature > 0) {
            moves[0] = moves[draw_at_temperature(chances_, options_.temperature, this->random())];
            moves.set_end(moves.begin() + 1);
        } else {
            this->keep_highest(moves, 0.0F, [&](std::size_t i, float /*best*/) { return chances_[i]; });
        }
        return logit_to_score(value_to_logit(answers.value(0)));
    }

private:
    /// Ranks the moves by whether they leave the opponent no move, and keeps the best kind with their chances.
    void keep_best_endings(const typename G::Position& position, float value, MoveList& moves) {
        // A network that learned from people has seen few hopeless positions, so the material must agree with it.
        const bool would_take_draw = value < 0 && G::material(position) < 0;
        std::size_t kept = 0;
        this->keep_highest(moves, 0, [&](std::size_t i, int best) {
            int rank = 0;
            if (const auto next = G::play(position, moves[i]); G::count_moves(next) == 0) {
                const int result = reward(G::outcome_without_moves(next).result, G::side_to_move(position));
                rank = result != 0 ? 2 * result : would_take_draw ? 1 : -1;
            }
            if (rank > best) kept = 0;
            if (rank >= best || kept == 0) chances_[kept++] = chances_[i];
            return rank;
        });
        chances_.resize(kept);
    }

    std::unique_ptr<Predictor<G>> predictor_;
    PolicyOptions options_;
    std::vector<float> chances_;
};

template <Game G>
AgentFactory<G> policy_agents(const Model& model, const PolicyOptions& options = {}) {
    return [options, make = policy_predictors<G>(model)](const AgentOptions&) {
        return std::make_unique<PolicyAgent<G>>(make(), options);
    };
}

}  // namespace chessrl
