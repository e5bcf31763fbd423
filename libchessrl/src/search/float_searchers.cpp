#include <chessrl/search/detail/model_agents.hpp>

namespace chessrl {

#define CHESSRL_DEFINE(G)                                                 \
    template AgentFactory<G> float_searchers<G>(const Model&, SearchUse); \
    template AgentFactory<G> model_agents<G>(const Model&, const PlayStyle&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
