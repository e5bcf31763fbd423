#include <chessrl/search/detail/mcts.hpp>
#include <chessrl/search/detail/mcts_self_play.hpp>

namespace chessrl {

#define CHESSRL_DEFINE(G)                                                                    \
    template class MctsSearch<G>;                                                            \
    template class MctsSelfPlay<G>;                                                          \
    template AgentFactory<G> mcts_agents<G>(const PredictorFactory<G>&, const MctsOptions&); \
    template AgentFactory<G> mcts_agents<G>(const Model&, const MctsOptions&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
