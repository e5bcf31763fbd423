#pragma once

#include <chessrl/search/afterstate_agent.hpp>
#include <chessrl/search/mcts.hpp>
#include <chessrl/search/policy_agent.hpp>
#include <chessrl/search/searchers.hpp>
#include <chessrl/search/selective.hpp>

namespace chessrl {

inline constexpr std::array ways_to_play{"alphabeta", "selective", "blended", "policy", "mcts", "afterstate"};

/// Agents that play a model in one of the `ways_to_play`, such as its own `plays`.
template <Game G>
AgentFactory<G> model_agents(const Model& model, std::string_view way) {
    if (way == "alphabeta") return model_searchers<G>(model);
    if (way == "policy") return policy_agents<G>(model);
    if (way == "mcts") return mcts_agents<G>(model, MctsOptions::of(model));
    if (way == "afterstate") return afterstate_agents<G>(model);
    if (way != "selective" && way != "blended")
        fail("this version cannot play by {}; it knows {}", quote(way),
             join(std::vector<std::string>(ways_to_play.begin(), ways_to_play.end()), ", "));
    SelectiveOptions options = SelectiveOptions::of(model);
    if (way == "selective") options.heuristic_weight = 0;
    return selective_agents<G>(&model, options);
}

#define CHESSRL_DECLARE(G) extern template AgentFactory<G> model_agents<G>(const Model&, std::string_view);
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
