#pragma once

#include <chessrl/search/detail/limits.hpp>

#include <string>
#include <string_view>

namespace chessrl {

/// A player's time for a game, in milliseconds.
struct TimeControl {
    std::int64_t base = 0;
    std::int64_t increment = 0;
    /// If above zero, `base` arrives again after each so many moves.
    int moves = 0;

    /// Reads [MOVES/]TIME[+INCREMENT], where a time is in seconds or is MINUTES:SECONDS, as in "40/10" or "0:02+0.01".
    static TimeControl parse(std::string_view text);
    /// As PGN's tag `TimeControl` has it.
    [[nodiscard]] std::string text() const;
};

/// What a player may spend: limits for each move, a clock, or both.
struct Allowance {
    Limits limits{};
    std::optional<TimeControl> time_control{};

    [[nodiscard]] bool is_unlimited() const {
        return !time_control && limits.depth == 0 && limits.nodes == 0 && limits.soft_nodes == 0 &&
               limits.movetime == 0;
    }
    /// All of it, for comparing with another.
    [[nodiscard]] std::string text() const;
};

/// One player's clock during a game. It is told the time of each move, and reads no real one.
class PlayerClock {
public:
    explicit PlayerClock(TimeControl control) : control_(control), remaining_(static_cast<double>(control.base)) {}

    /// What the player is told before a move.
    [[nodiscard]] GameClock reading(const PlayerClock& opponent) const;
    /// False if the move took more than the time left and the `margin`.
    [[nodiscard]] bool spend(double milliseconds, double margin = 0);

private:
    TimeControl control_;
    double remaining_;
    int moves_made_ = 0;
};

}  // namespace chessrl
