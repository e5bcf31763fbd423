#include <chessrl/learn/alphazero/detail/alphazero_learner.hpp>

namespace chessrl {

#define CHESSRL_DEFINE(G) template class AlphaZeroLearner<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
