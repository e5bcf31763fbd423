#pragma once

#include <chessrl/models/detail/predictor.hpp>
#include <chessrl/search/detail/agent.hpp>

// What a player thinks of several moves, for people to look at.
namespace chessrl {

/// Sorts a short list by a field, the highest first. Equal ones keep their order.
void rank_by(auto& list, auto field) {
    for (auto next = list.begin(); next != list.end(); ++next)
        std::rotate(std::ranges::upper_bound(list.begin(), next, (*next).*field, std::greater(), field), next,
                    next + 1);
}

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
    for (const float probability : predictor->run().probabilities(0))
        ranked.push_back({moves[ranked.size()], probability});
    rank_by(ranked, &LikelyMove<G>::probability);
    ranked.resize(std::min(count, ranked.size()));
    return ranked;
}

/// Up to `count` moves with their lines, the highest score first. An alpha-beta search follows them all at one depth.
/// Any other agent chooses again without the moves so far, each time under the same limits.
template <Game G>
std::vector<Decision<G>> best_decisions(Agent<G>& agent, const GameState<G>& game, const Limits& limits,
                                        std::size_t count) {
    std::vector<Decision<G>> decisions{
        agent.choose({.game = game, .limits = limits, .lines = static_cast<int>(count)})};
    for (Decision<G>& other : std::exchange(decisions[0].others, {})) decisions.push_back(std::move(other));

    auto left = game.legal_moves();
    const auto take = [&](const Decision<G>& decision) {
        auto* const end = std::remove(left.begin(), left.end(), decision.best());
        const bool was_left = end != left.end();
        left.set_end(end);
        return was_left;
    };
    std::ranges::for_each(decisions, take);
    while (!left.empty() && decisions.size() < count) {
        Decision<G> next = agent.choose({game, limits, left});
        if (!take(next)) break;  // the agent cannot be kept from a move
        decisions.push_back(std::move(next));
    }
    rank_by(decisions, &Decision<G>::score);
    return decisions;
}

}  // namespace chessrl
