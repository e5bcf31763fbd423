#include <chessrl/core/detail/math.hpp>
#include <chessrl/learn/a2c/detail/advantages.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {

std::vector<TurnTargets> estimate_advantages(const Trajectory& game, const A2cSettings& settings) {
    const bool finished = game.result != Result::unfinished;
    Trajectory::Turn next = game.end;
    double next_value = finished ? reward(game.result, next.mover) : next.value;
    double next_advantage = 0;
    double penalty = 0;
    std::vector<TurnTargets> estimates(game.turns.size());
    for (std::size_t i = estimates.size(); i-- > 0;) {
        const Trajectory::Turn& turn = game.turns[i];
        const int sign = next.mover == turn.mover ? 1 : -1;
        const double gain = settings.material_reward * (sign * next.material - turn.material) / 100;
        double discount = sign;
        for (int ply = turn.ply; ply < next.ply; ++ply) {
            if (!finished || ply + 1 < game.end.ply) discount *= settings.gamma;  // a result is the last move's reward
            penalty = settings.ply_penalty + settings.gamma * penalty;
        }

        const double advantage = gain + discount * (next_value + settings.lambda * next_advantage) - turn.value;
        estimates[i] = {static_cast<float>(advantage - penalty), static_cast<float>(turn.value + advantage)};
        next = turn;
        next_value = turn.value;
        next_advantage = advantage;
    }
    return estimates;
}

void whiten(std::span<float> advantages, double floor) {
    if (advantages.empty()) return;
    const auto count = static_cast<double>(advantages.size());
    KahanSum sum;
    for (const float advantage : advantages) sum.add(advantage);
    const double mean = sum.value() / count;
    KahanSum squares;
    for (const float advantage : advantages) squares.add((advantage - mean) * (advantage - mean));
    const double scale = 1 / std::max(std::sqrt(squares.value() / count), floor);
    for (float& advantage : advantages) advantage = static_cast<float>((advantage - mean) * scale);
}

void ResignationGate::record(std::uint64_t games, std::uint64_t lost_games) {
    constexpr double memory = 0.995;
    for (std::uint64_t game = 0; game < games; ++game) {
        trials *= memory;
        losses *= memory;
    }
    trials += static_cast<double>(games);
    losses += static_cast<double>(lost_games);
}

bool ResignationGate::open() const { return trials >= 50 && losses >= 0.95 * trials; }

}  // namespace chessrl
