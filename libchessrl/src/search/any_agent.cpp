#include <chessrl/search/any_agent.hpp>
#include <chessrl/search/model_agents.hpp>

namespace chessrl {

AnyAgent::AnyAgent(const Model& model, std::string_view way, const AgentOptions& options)
    : AnyAgent(with_game(model.game, [&]<class G>(G) { return AnyAgent(model_agents<G>(model, way)(options)); })) {}

}  // namespace chessrl
