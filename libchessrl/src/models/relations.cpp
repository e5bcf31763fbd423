#include <chessrl/games/chess/chess.hpp>
#include <chessrl/models/relations.hpp>

namespace chessrl {

template Relations Relations::of<Chess>();

}  // namespace chessrl
