#include <chessrl/learn/detail/td_lambda.hpp>
#include <chessrl/learn/td/detail/self_play.hpp>

namespace chessrl {

std::vector<float> td_targets(std::span<const SelfPlayGame::Ply> plies, Result result, double lambda, double discount,
                              std::optional<int> final_score) {
    std::vector<float> values;
    values.reserve(plies.size());
    for (const SelfPlayGame::Ply& ply : plies)
        values.push_back(score_to_value(ply.mover == white ? ply.score : -ply.score));
    std::optional<float> for_white;
    if (result != Result::unfinished)
        for_white = final_score ? score_to_value(*final_score) : static_cast<float>(reward(result, white));
    std::vector<float> targets;
    targets.reserve(plies.size());
    for (const double value : lambda_returns(values, for_white, lambda, discount))
        targets.push_back(static_cast<float>(0.5 + (plies[targets.size()].mover == white ? value : -value) / 2));
    return targets;
}

}  // namespace chessrl
