#include <chessrl/learn/a2c/detail/a2c_learner.hpp>

namespace chessrl {

#define CHESSRL_DEFINE(G) template class A2cLearner<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
