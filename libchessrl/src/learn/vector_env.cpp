#include <chessrl/learn/vector_env.hpp>

namespace chessrl {

#define CHESSRL_DEFINE(G) template class VectorEnv<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
