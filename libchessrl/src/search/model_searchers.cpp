#include <chessrl/search/searchers.hpp>

namespace chessrl {

#define CHESSRL_DEFINE(G) template AgentFactory<G> model_searchers<G>(const Model&, SearchUse);
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
