#pragma once

#include <chessrl/search/detail/afterstate_agent.hpp>
#include <chessrl/search/detail/mcts.hpp>
#include <chessrl/search/detail/policy_agent.hpp>
#include <chessrl/search/detail/selective.hpp>
#include <chessrl/search/searchers.hpp>

namespace chessrl {

inline constexpr std::array ways_to_play{"alphabeta", "selective", "blended", "policy", "mcts", "afterstate"};

/// One of the `ways_to_play`, and its options.
struct PlayStyle {
    /// For a game against a person, a policy draws its moves at this temperature, so that the games differ.
    static constexpr double sociable_temperature = 0.5;

    /// An empty `way` is the model's own.
    explicit PlayStyle(const Model& model, std::string_view way = "")
        : way(way.empty() ? model.plays : way), mcts(MctsOptions::of(model)) {}

    /// The options of this way. Only `mcts` and `policy` have any.
    SettingList describe() {
        return way == "mcts" ? mcts.describe() : way == "policy" ? policy.describe() : SettingList();
    }

    std::string way;
    MctsOptions mcts;
    PolicyOptions policy{};
    /// Where `mcts` has its batches evaluated.
    Backend* backend = &cpu_backend();
};

template <Game G>
AgentFactory<G> model_agents(const Model& model, const PlayStyle& style) {
    const std::string& way = style.way;
    if (way == "alphabeta") return model_searchers<G>(model);
    if (way == "policy") return policy_agents<G>(model, style.policy);
    if (way == "mcts") return mcts_agents<G>(policy_predictors<G>(model, *style.backend), style.mcts);
    if (way == "afterstate") return afterstate_agents<G>(model);
    if (way != "selective" && way != "blended")
        fail("this version cannot play by {}; it knows {}", quote(way),
             join(std::vector<std::string>(ways_to_play.begin(), ways_to_play.end()), ", "));
    SelectiveOptions options = SelectiveOptions::of(model);
    if (way == "selective") options.heuristic_weight = 0;
    return selective_agents<G>(&model, options);
}

/// Agents that play a model in one of the `ways_to_play`, such as its own `plays`.
template <Game G>
AgentFactory<G> model_agents(const Model& model, std::string_view way) {
    return model_agents<G>(model, PlayStyle(model, way));
}

#define CHESSRL_DECLARE(G) extern template AgentFactory<G> model_agents<G>(const Model&, const PlayStyle&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
