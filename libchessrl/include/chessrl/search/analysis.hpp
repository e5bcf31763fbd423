#pragma once

#include <chessrl/models/predictor.hpp>
#include <chessrl/search/agent.hpp>

// What a player thinks of several moves, for people to look at.
namespace chessrl {

template <Game G>
struct LikelyMove {
    typename G::Move move;
    float probability;
};

/// Up to `count` legal moves, the likeliest by a model's policy first. The game must have one.
template <Game G>
std::vector<LikelyMove<G>> likeliest_moves(const Model& model, const GameState<G>& game, std::size_t count) {
    const auto moves = game.legal_moves();
    const auto predictor = policy_predictors<G>(model)();
    predictor->add(game.position(), moves);
    std::vector<LikelyMove<G>> ranked;
    for (const float probability : predictor->run().probabilities(0)) {
        const LikelyMove<G> next{moves[ranked.size()], probability};
        ranked.insert(std::ranges::upper_bound(ranked, probability, std::greater(), &LikelyMove<G>::probability), next);
    }
    ranked.resize(std::min(count, ranked.size()));
    return ranked;
}

/// An agent's choice, then its choice without that move, and so on, up to `count` times.
template <Game G>
std::vector<Decision<G>> best_decisions(Agent<G>& agent, const GameState<G>& game, const Limits& limits,
                                        std::size_t count) {
    std::vector<Decision<G>> decisions;
    for (auto left = game.legal_moves(); !left.empty() && decisions.size() < count;) {
        // The first search is not restricted at all, so it is the one that the agent would play by.
        decisions.push_back(decisions.empty() ? agent.choose({game, limits}) : agent.choose({game, limits, left}));
        left.set_end(std::remove(left.begin(), left.end(), decisions.back().best()));
    }
    return decisions;
}

}  // namespace chessrl
