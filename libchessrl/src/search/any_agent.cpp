#include <chessrl/search/any_agent.hpp>
#include <chessrl/search/model_agents.hpp>

namespace chessrl {

AnyAgent::AnyAgent(const Model& model, std::string_view way, const AgentOptions& options) {
    with_game(model.game, [&]<class G>(G) { agent_ = Owned<G>{model_agents<G>(model, way)(options)}; });
}

void AnyAgent::new_game(std::uint64_t seed) {
    std::visit([&](auto& owned) { owned.agent->new_game(seed); }, agent_);
}

AnyDecision AnyAgent::choose(const AnyGame& game, const Limits& limits) {
    return std::visit(
        [&]<class G>(Owned<G>& owned) -> AnyDecision {
            const GameState<G>& state = game.as<G>();
            if (state.legal_moves().empty()) fail("there is no legal move: {}", state.outcome().reason);
            const Decision<G> decision = owned.agent->choose({state, limits});
            return {format_line<G>(state.position(), decision.line), decision.score, decision.depth, decision.nodes,
                    decision.seconds};
        },
        agent_);
}

}  // namespace chessrl
