#include <chessrl/search/detail/blend.hpp>

#include <cmath>

namespace chessrl::detail {

void blend(std::span<const float> logits, float weight, std::span<float> values, Divergence& divergence) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        const float network = std::isnan(logits[i]) ? 0 : math::tanh(logits[i] / 2);
        if (weight > 0) {
            divergence.sum.add(std::abs(network - values[i]) / 2);
            ++divergence.count;
        }
        values[i] = (1 - weight) * network + weight * values[i];
    }
}

}  // namespace chessrl::detail
