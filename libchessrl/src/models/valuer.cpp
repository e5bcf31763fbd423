#include <chessrl/core/math.hpp>
#include <chessrl/models/valuer.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {

int logit_to_score(float logit) {
    constexpr auto most = static_cast<float>(max_evaluation);
    return std::isnan(logit) ? 0 : static_cast<int>(std::lround(std::clamp(score_per_logit * logit, -most, most)));
}

float value_to_logit(float value) {
    const float inside = std::isnan(value) ? 0 : std::clamp(value, -0.9999F, 0.9999F);
    return math::log((1 + inside) / (1 - inside));
}

}  // namespace chessrl
