#include <chessrl/core/detail/math.hpp>
#include <chessrl/models/network.hpp>
#include <chessrl/search/detail/agent.hpp>

namespace chessrl {

float score_to_value(int score) { return math::tanh(static_cast<float>(score) / (2 * score_per_logit)); }

}  // namespace chessrl
