#include "win_rate.hpp"

#include <chessrl/engine.hpp>

#include <cmath>

namespace chessrl::uci {

std::array<int, 3> expected_results(const chess::Position& position, int score) {
    if (is_decisive(score)) return {score > 0 ? 1000 : 0, 0, score < 0 ? 1000 : 0};

    // The chance to win is a logistic curve in the score. Its midpoint and its width each move in a straight line from
    // two pieces on the board to 32. `./run bench win-rate` fits these four numbers.
    constexpr std::array midpoints{251.0, 69.0};
    constexpr std::array widths{70.0, 75.0};
    const double fullness = (count_bits(position.occupied()) - 2) / 30.0;
    const double midpoint = std::lerp(midpoints[0], midpoints[1], fullness);
    const double width = std::lerp(widths[0], widths[1], fullness);
    const auto wins_at = [&](int own) {
        return static_cast<int>(std::lround(1000 / (1 + std::exp((midpoint - own) / width))));
    };
    return {wins_at(score), 1000 - wins_at(score) - wins_at(-score), wins_at(-score)};
}

}  // namespace chessrl::uci
