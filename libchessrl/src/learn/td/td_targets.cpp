#include <chessrl/learn/td/self_play.hpp>

namespace chessrl {

std::vector<float> td_targets(std::span<const SelfPlayGame::Ply> plies, Result result, double lambda, double discount) {
    const auto for_white = [](const SelfPlayGame::Ply& ply) {
        return score_to_value(ply.mover == white ? ply.score : -ply.score);
    };
    std::vector<float> targets(plies.size());
    if (plies.empty()) return targets;
    double ahead = result == Result::unfinished ? for_white(plies.back()) : static_cast<float>(reward(result, white));
    for (std::size_t i = plies.size(); i-- > 0;) {
        ahead = (1 - lambda) * for_white(plies[i]) + lambda * discount * ahead;
        targets[i] = static_cast<float>(0.5 + (plies[i].mover == white ? ahead : -ahead) / 2);
    }
    return targets;
}

}  // namespace chessrl
