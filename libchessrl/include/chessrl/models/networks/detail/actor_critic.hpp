#pragma once

#include <chessrl/models/detail/architectures.hpp>

namespace chessrl {

inline constexpr std::string_view actor_critic_name = "actor-critic";
inline constexpr int max_actor_critic_width = 4096;

/// `actor-critic`: two ReLU layers on a `board-state`, as wide as the design's first and last widths.
///
///     h           = relu(hidden2(relu(hidden1(x))))
///     logit(move) = from(h)[the move's first square] + to(h)[its last square]
///     value       = tanh(value(h))
///
/// With move units, each move's logit also gets a score from the facts of what it does:
///
///     score(relu(moves(facts) + context(h)) * sigmoid(gates(h)))
///
/// With relations, in a game that has them and from the mover's view, it reads `piece-squares`, and a quarter of the
/// relations' logit is added inside the tanh. The same holds for tuples.
Architecture actor_critic_architecture();

}  // namespace chessrl
