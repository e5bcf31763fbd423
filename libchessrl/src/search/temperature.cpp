#include <chessrl/core/detail/math.hpp>
#include <chessrl/search/detail/temperature.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace chessrl {

std::size_t draw_at_temperature(std::span<const float> policy, double temperature, Random& random) {
    const float largest = std::ranges::max(policy);
    std::vector<float> weights;
    for (const float chance : policy)
        weights.push_back(chance > 1e-20F ? math::pow(chance / largest, static_cast<float>(1 / temperature)) : 0);
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    float rest = random.uniform();
    for (std::size_t move = 0; move < weights.size() && total > 0; ++move) {
        if (rest < weights[move] / total) return move;
        rest -= weights[move] / total;
    }
    return std::ranges::max_element(policy) - policy.begin();  // rounding has left a little over
}

}  // namespace chessrl
