#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/learn/online_td/detail/controllers.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {

float annealed_weight(float weight, float initial_weight, float divergence, float smoothing) {
    const float earned = std::min(weight, initial_weight * std::clamp(divergence / 0.15F, 0.0F, 1.0F));
    return weight - (1 - smoothing) * (weight - earned);  // in this form, rounding cannot raise it
}

float next_lead(float lead, float network_error, float heuristic_error) {
    constexpr float games_remembered = 256;
    return lead + (heuristic_error - network_error - lead) / games_remembered;
}

float weight_by_lead(float weight, float initial_weight, float lead, float smoothing) {
    // A weight below this decides nothing, and at 0 the search no longer computes the heuristic.
    constexpr float negligible = 0.005F;
    const float next = weight - (1 - smoothing) * (weight - (lead > 0 ? 0 : initial_weight));
    return next < weight && next < negligible ? 0 : next;
}

float decayed_rate(double rate, double scale, double exponent, std::uint64_t games) {
    return power_schedule(rate, scale, -exponent, static_cast<double>(games));
}

Scaling adaptive_scaling(std::uint64_t online_positions, std::uint64_t game_positions, int epochs,
                         double wanted_ratio) {
    if (epochs == 0 || game_positions == 0) return {epochs, 1};
    const double ratio = static_cast<double>(online_positions) / static_cast<double>(game_positions * epochs);
    const double factor = std::clamp(std::sqrt(ratio / wanted_ratio), 0.25, 4.0);
    return {std::max(1, static_cast<int>(std::lround(epochs * factor))), static_cast<float>(1 / factor)};
}

}  // namespace chessrl
