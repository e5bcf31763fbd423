#pragma once

#include <chessrl/match/players.hpp>

namespace chessrl {

/// Milliseconds for each side.
struct TimeControl {
    std::int64_t base = 0;
    std::int64_t increment = 0;

    /// Reads seconds, as in "10+0.1" or "60".
    static TimeControl parse(std::string_view text);
};

struct Verdict {
    /// Beyond the game's own reasons: "forfeit", "time_forfeit", and "cutoff" for a draw at the game's ply limit.
    Outcome outcome;
    /// If a player ended the game by a fault or ran out of time: what it did, and its colour.
    std::string complaint{};
    Color culprit = white;
};

/// Plays `game` to its end between White's and Black's agents. With a time control, the referee keeps the clocks.
/// Throws `Interrupted` if the limits are `stopped`.
template <Game G>
Verdict referee(GameState<G>& game, std::array<Agent<G>*, 2> agents, Limits limits,
                std::optional<TimeControl> time_control, Random random) {
    const auto base = static_cast<double>(time_control ? time_control->base : 0);
    std::array<double, 2> clocks{base, base};
    Color mover = white;
    try {
        for (const Color color : {white, black}) {
            mover = color;  // so that a failure to start is charged to this player
            agents[color]->new_game(random.next());
        }
        const int first_ply = game.plies();
        while (true) {
            if (const Outcome outcome = game.outcome(); outcome.over()) return {outcome};
            if (game.plies() - first_ply >= G::ply_limit) return {{Result::draw, "cutoff"}};
            mover = game.side_to_move();
            if (time_control) {
                limits.clock = GameClock{.remaining = static_cast<std::int64_t>(clocks[mover]),
                                         .increment = time_control->increment,
                                         .opponent_remaining = static_cast<std::int64_t>(clocks[!mover])};
            }
            const Stopwatch watch;
            const auto move = agents[mover]->choose({game, limits}).best();
            if (limits.stopped()) throw Interrupted{};
            if (time_control) {
                clocks[mover] -= watch.seconds() * 1000;
                if (clocks[mover] < 0) {
                    const Result result = G::can_win(game.position(), !mover) ? win_for(!mover) : Result::draw;
                    return {{result, "time_forfeit"}, "ran out of time", mover};
                }
                clocks[mover] += static_cast<double>(time_control->increment);
            }
            if (std::ranges::count(game.legal_moves(), move) == 0) throw Forfeit("played an illegal move");
            game.play(move);
            agents[mover]->after_move();
        }
    } catch (const Forfeit& forfeit) {
        return {{win_for(!mover), "forfeit"}, forfeit.what(), mover};
    }
}

}  // namespace chessrl
