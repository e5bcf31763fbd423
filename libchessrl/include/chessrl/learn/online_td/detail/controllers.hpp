#pragma once

#include <cstdint>

// What `online-td` adjusts after each game. docs/online-td.md has the formulas.
namespace chessrl {

/// The heuristic's next weight. It never rises, and it falls once the mean divergence is below 0.15.
float annealed_weight(float weight, float initial_weight, float divergence, float smoothing);

/// The running mean of how much smaller the network's squared error against a game's result was than the heuristic's.
float next_lead(float lead, float network_error, float heuristic_error);

/// The heuristic's next weight by that lead. It falls towards 0 while the network is ahead, and otherwise returns
/// towards the initial weight.
float weight_by_lead(float weight, float initial_weight, float lead, float smoothing);

/// rate (1 + games / scale)^-exponent.
float decayed_rate(double rate, double scale, double exponent, std::uint64_t games);

struct Scaling {
    int epochs;
    /// Multiplies the rate of the next game's online updates.
    float live_rate;
};

/// Splits the gap between a game's ratio of online to post-game positions and the wanted one: its square root, held
/// within 1/4 and 4, multiplies the epochs and divides the live rate.
Scaling adaptive_scaling(std::uint64_t online_positions, std::uint64_t game_positions, int epochs, double wanted_ratio);

}  // namespace chessrl
