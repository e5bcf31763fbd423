#include <chessrl/search/detail/any_agent.hpp>

namespace chessrl {

template std::deque<ModelAgentMaker>& detail::game_parts<ModelAgentMaker>();

AnyAgent::AnyAgent(const Model& model, const PlayStyle& style, const AgentOptions& options, std::optional<Level> level)
    : AnyAgent(for_game<ModelAgentMaker>(model.game).make(model, style, options, level)) {}

}  // namespace chessrl
