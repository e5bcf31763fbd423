#pragma once

#include <chessrl/search/detail/afterstate_agent.hpp>
#include <chessrl/search/detail/mcts.hpp>
#include <chessrl/search/detail/policy_agent.hpp>
#include <chessrl/search/detail/selective.hpp>
#include <chessrl/search/detail/yardsticks.hpp>
#include <chessrl/search/searchers.hpp>

// A player is a name and a way to make agents. The small types here convert to the `Player` of any game.

namespace chessrl {

template <Game G>
struct Player {
    std::string name;
    AgentFactory<G> make_agent;
};

/// Thrown by an agent that cannot go on. It loses the game, and the match continues.
class Forfeit : public Error {
public:
    using Error::Error;
};

/// A player whose agents are copies of one.
template <Game G, class A>
Player<G> player_of(std::string name, const A& agent) {
    return {std::move(name), [agent](const AgentOptions&) { return std::make_unique<A>(agent); }};
}

struct RandomPlayer {
    template <Game G>
    operator Player<G>() const {
        return player_of<G>("random", RandomAgent<G>{});
    }
};

struct GreedyPlayer {
    template <Game G>
    operator Player<G>() const {
        return player_of<G>("greedy", GreedyAgent<G>{});
    }
};

struct DepthPlayer {
    static constexpr int max_depth = 20;
    int depth = 1;

    template <Game G>
    operator Player<G>() const {
        if (depth < 1 || depth > max_depth) fail("depth:N needs an N from 1 to {}", max_depth);
        return player_of<G>(fmt::format("depth:{}", depth), MinimaxAgent<G>(depth));
    }
};

/// The alpha-beta search on piece values.
struct MaterialPlayer {
    template <Game G>
    operator Player<G>() const {
        return {"material", material_searchers<G>()};
    }
};

/// The alpha-beta search on a model's values.
struct AlphaBetaPlayer {
    explicit AlphaBetaPlayer(Model model) : model(std::move(model)) {}
    Model model;

    template <Game G>
    operator Player<G>() const {
        return {"alphabeta", model_searchers<G>(model)};
    }
};

/// The selective search on the heuristic alone.
struct HeuristicPlayer {
    template <Game G>
    operator Player<G>() const {
        return {"heuristic", selective_agents<G>(nullptr, {.heuristic_weight = 1})};
    }
};

/// The selective search on a model's values.
struct SelectivePlayer {
    /// With the model's own widths and depth, and no heuristic.
    explicit SelectivePlayer(const Model& model) : SelectivePlayer(model, SelectiveOptions::of(model)) {
        options.heuristic_weight = 0;
    }
    SelectivePlayer(Model model, SelectiveOptions options) : model(std::move(model)), options(std::move(options)) {}

    Model model;
    SelectiveOptions options;

    template <Game G>
    operator Player<G>() const {
        return {"selective", selective_agents<G>(&model, options)};
    }
};

/// A model's policy, by default its likeliest move.
struct PolicyPlayer {
    explicit PolicyPlayer(Model model, PolicyOptions options = {}) : model(std::move(model)), options(options) {}

    Model model;
    PolicyOptions options;

    template <Game G>
    operator Player<G>() const {
        return {"policy", policy_agents<G>(model, options)};
    }
};

/// Monte Carlo tree search on a model's policy and value, by default with the options that the model was stored with.
struct MctsPlayer {
    explicit MctsPlayer(const Model& model) : MctsPlayer(model, MctsOptions::of(model)) {}
    MctsPlayer(Model model, MctsOptions options) : model(std::move(model)), options(std::move(options)) {}
    Model model;
    MctsOptions options;

    template <Game G>
    operator Player<G>() const {
        return {"mcts", mcts_agents<G>(model, options)};
    }
};

/// The move that leads to the position that a model values most.
struct AfterstatePlayer {
    explicit AfterstatePlayer(Model model) : model(std::move(model)) {}
    Model model;

    template <Game G>
    operator Player<G>() const {
        return {"afterstate", afterstate_agents<G>(model)};
    }
};

}  // namespace chessrl
