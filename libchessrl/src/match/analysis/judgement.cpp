#include <chessrl/match/analysis/detail/judgement.hpp>
#include <chessrl/search/detail/agent.hpp>

#include <cmath>

namespace chessrl {
namespace {

/// From 0 to 100. The curve was fitted to games between people.
double win_percent(int score) { return 100 / (1 + std::exp(-0.00368208 * score)); }

/// For a move that allows a mate or misses one, where the other of its two scores is this far in the same direction.
MoveVerdict judge_by_mate(int lead) {
    return lead > 999 ? MoveVerdict::inaccuracy : lead > 700 ? MoveVerdict::mistake : MoveVerdict::blunder;
}

double move_accuracy(double percent_lost) {
    if (percent_lost <= 0) return 100;
    return std::clamp(103.1668 * std::exp(-0.04354 * percent_lost) - 3.1669 + 1, 0.0, 100.0);
}

double standard_deviation(std::span<const double> values) {
    double sum = 0;
    double squares = 0;
    for (const double value : values) {
        sum += value;
        squares += value * value;
    }
    const auto count = static_cast<double>(values.size());
    return std::sqrt(std::max(squares / count - sum * sum / (count * count), 0.0));
}

}  // namespace

MoveVerdict judge_move(int before, int after) {
    if (after > max_evaluation || before < -max_evaluation) return MoveVerdict::sound;
    if (before > max_evaluation) return judge_by_mate(after);
    if (after < -max_evaluation) return judge_by_mate(-before);
    const double lost = win_percent(before) - win_percent(after);
    return static_cast<MoveVerdict>(std::clamp(static_cast<int>(lost / 5), 0, 3));
}

std::array<double, 2> game_accuracy(std::span<const int> scores, std::span<const Color> movers) {
    std::vector<double> percents;
    for (const int score : scores) percents.push_back(win_percent(std::clamp(score, -1000, 1000)));
    const std::size_t moves = scores.size() - 1;
    const std::size_t window = std::min(std::clamp<std::size_t>(moves / 10, 2, 8), scores.size());

    std::array<double, 2> accuracies{100, 100};
    for (const Color side : {white, black}) {
        double count = 0;
        double weights = 0;
        double weighted = 0;
        double reciprocals = 0;
        for (std::size_t move = 0; move < moves; ++move) {
            if (movers[move] != side) continue;
            const double accuracy = move_accuracy((side == white ? 1 : -1) * (percents[move] - percents[move + 1]));
            // The window ends with the position after the move, or as soon after it as it can.
            const std::span nearby = std::span(percents).subspan(std::max(move + 2, window) - window, window);
            const double weight = std::clamp(standard_deviation(nearby), 0.5, 12.0);
            ++count;
            weights += weight;
            weighted += weight * accuracy;
            reciprocals += 1 / std::max(accuracy, 1.0);
        }
        if (count > 0) accuracies[side] = (weighted / weights + count / reciprocals) / 2;
    }
    return accuracies;
}

}  // namespace chessrl
