#pragma once

#include <chessrl/learn/a2c/detail/a2c_settings.hpp>

namespace chessrl {

/// A game as the critic saw it. Plies that a scripted opponent played have no turn.
struct Trajectory {
    /// A position, from its mover's side.
    struct Turn {
        int ply = 0;
        Color mover = white;
        float value = 0;
        int material = 0;
    };

    std::vector<Turn> turns;
    /// The position after the last move. Its value counts only if the game is unfinished.
    Turn end;
    Result result = Result::unfinished;
};

/// The training targets of one turn, from its mover's side.
struct TurnTargets {
    float advantage = 0;
    float value_target = 0;
};

/// Generalised advantage estimation (Schulman et al.) for two players: the sign of all that follows flips where the
/// mover changes. The ply penalty costs both sides, so it is summed apart, and is no part of the value target.
std::vector<TurnTargets> estimate_advantages(const Trajectory& game, const A2cSettings& settings);

/// Centres the advantages, and divides them by their deviation or by `floor`, whichever is more.
void whiten(std::span<float> advantages, double floor);

/// Allows resignation only while the critic's despair has been proving right, in games that were played on.
struct ResignationGate {
    /// Counts in which older games fade.
    double trials = 0;
    double losses = 0;

    /// `lost_games` of `games` were lost by the side that would have resigned.
    void record(std::uint64_t games, std::uint64_t lost_games);
    /// Whether games may be resigned now.
    [[nodiscard]] bool open() const;
};

}  // namespace chessrl
