#include <chessrl/games/chess/chess.hpp>
#include <chessrl/models/encodings/relations.hpp>

namespace chessrl {

template Relations Relations::of<Chess>();

}  // namespace chessrl
