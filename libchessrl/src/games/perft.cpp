#include <chessrl/games/detail/perft.hpp>

namespace chessrl {

#define CHESSRL_DEFINE(G) template std::uint64_t perft<G>(const G::Position&, int);
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
