#pragma once

#include <chessrl/games/detail/any_game.hpp>
#include <chessrl/models/detail/model.hpp>
#include <chessrl/search/detail/analysis.hpp>
#include <chessrl/search/detail/model_agents.hpp>

namespace chessrl {

/// A `Decision` with its line as text.
struct AnyDecision {
    std::vector<std::string> line;
    int score;
    int depth;
    std::uint64_t nodes;
    double seconds;
};

/// An agent of any game, for callers that name one at run time.
class AnyAgent {
public:
    /// Plays a model of any game of the catalog, in one of the `ways_to_play`.
    AnyAgent(const Model& model, std::string_view way, const AgentOptions& options = {});

    template <Game G>
    explicit AnyAgent(std::unique_ptr<Agent<G>> typed) {
        const std::shared_ptr<Agent<G>> agent = std::move(typed);
        new_game_ = [agent](std::uint64_t seed) { agent->new_game(seed); };
        rank_ = [agent](const AnyGame& game, const Limits& limits, std::size_t count) {
            const GameState<G>& state = game.as<G>();
            if (state.legal_moves().empty()) fail("there is no legal move: {}", state.outcome().reason);
            std::vector<AnyDecision> ranked;
            for (const Decision<G>& decision : best_decisions(*agent, state, limits, count))
                ranked.push_back({format_line<G>(state.position(), decision.line), decision.score, decision.depth,
                                  decision.nodes, decision.seconds});
            return ranked;
        };
    }

    void new_game(std::uint64_t seed) { new_game_(seed); }
    /// These throw if it is another game, or there is no legal move.
    AnyDecision choose(const AnyGame& game, const Limits& limits) { return rank_(game, limits, 1)[0]; }
    /// As `best_decisions`.
    std::vector<AnyDecision> rank(const AnyGame& game, const Limits& limits, std::size_t count) {
        return rank_(game, limits, count);
    }

private:
    std::function<void(std::uint64_t)> new_game_;
    std::function<std::vector<AnyDecision>(const AnyGame&, const Limits&, std::size_t)> rank_;
};

/// The catalog's part that makes a model's agent.
struct ModelAgentMaker {
    AnyAgent (*make)(const Model& model, std::string_view way, const AgentOptions& options);

    template <Game G>
    static ModelAgentMaker of() {
        return {[](const Model& model, std::string_view way, const AgentOptions& options) {
            return AnyAgent(model_agents<G>(model, way)(options));
        }};
    }
};

extern template std::deque<ModelAgentMaker>& detail::game_parts<ModelAgentMaker>();

}  // namespace chessrl
