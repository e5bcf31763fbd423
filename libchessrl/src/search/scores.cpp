#include <chessrl/core/math.hpp>
#include <chessrl/models/value_network.hpp>
#include <chessrl/search/agent.hpp>

#include <cmath>

namespace chessrl {

float score_to_value(int score) { return math::tanh(static_cast<float>(score) / (2 * score_per_logit)); }

int value_to_score(float value) {
    const float inside = std::isnan(value) ? 0 : std::clamp(value, -0.9999F, 0.9999F);
    return static_cast<int>(std::lround(score_per_logit * math::log((1 + inside) / (1 - inside))));
}

}  // namespace chessrl
