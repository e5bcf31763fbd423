#pragma once

#include <chessrl/match/detail/uci_player.hpp>
#include <chessrl/models/detail/tensor_file.hpp>

// A job that goes on with another player than it began with would mix the two without a trace. So its checkpoint holds
// the player's identity: a hash of all that decides how it plays. A command line may hold secrets, and a hash shows
// none.

namespace chessrl {

/// Of the program's bytes, its arguments and its options. One that names a file, such as a script or a network, counts
/// by that file's bytes, unless it is a log. So an engine may be moved, but not rebuilt.
std::string identity_of(const UciPlayer& engine);

/// A job's state with the identity of its player.
TensorFile with_player(TensorFile state, const std::string& identity);
/// Throws if the state holds another identity.
void check_same_player(const TensorFile& state, const std::string& identity);

}  // namespace chessrl
