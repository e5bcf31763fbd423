#include <chessrl/search/detail/any_agent.hpp>

namespace chessrl {

template std::deque<ModelAgentMaker>& detail::game_parts<ModelAgentMaker>();

AnyAgent::AnyAgent(const Model& model, std::string_view way, const AgentOptions& options)
    : AnyAgent(for_game<ModelAgentMaker>(model.game).make(model, way, options)) {}

}  // namespace chessrl
