#pragma once

#include <chessrl/games/detail/record.hpp>
#include <chessrl/match/detail/game_loop.hpp>
#include <chessrl/match/detail/players.hpp>
#include <chessrl/match/detail/time_control.hpp>

namespace chessrl {

/// Ends games early by the players' own scores. A rule is off while its `moves` is zero.
struct Adjudication {
    /// A side wins once both players have scored it at least `win_score` ahead for `win_moves` moves each.
    int win_score = 0;
    int win_moves = 0;
    /// From move `draw_from_move` on, a game is drawn once both have scored it within `draw_score` for `draw_moves`
    /// moves each, with no capture or promotion.
    int draw_score = 0;
    int draw_moves = 0;
    int draw_from_move = 0;

    [[nodiscard]] Adjudicator adjudicator() const {
        return Adjudicator({win_score, 2 * win_moves, draw_score, 2 * draw_moves, draw_from_move});
    }
};

/// The terms of one game.
struct GameTerms {
    /// White's and Black's.
    std::array<Allowance, 2> allowances{};
    Adjudication adjudication{};
    /// The milliseconds by which a move may overrun its clock.
    int time_margin = 0;
};

/// What a player said of a move, and how long it took.
struct MoveNote {
    /// For the mover.
    std::optional<int> score;
    int depth;
    double seconds;

    /// As cutechess and fastchess write it in PGN: "+0.31/12 0.105s", or "+M5/12 0.105s" for a mate in five plies.
    [[nodiscard]] std::string comment() const;
};

struct Verdict {
    /// Beyond the game's own reasons: "forfeit", "time_forfeit", "adjudication", and "cutoff" for a draw at the game's
    /// ply limit.
    Outcome outcome;
    /// If a player ended the game by a fault or ran out of time: what it did, and its colour.
    std::string complaint{};
    Color culprit = white;
};

/// Adds the tags `Date`, `TimeControl` and `Termination` of a game that has just ended.
void add_game_tags(RecordHeader& header, const GameTerms& terms, const Verdict& verdict);

/// Plays `game` to its end between White's and Black's agents, and adds to the `notes` for each move. Throws
/// `Interrupted` if the limits are `stopped`.
template <Game G>
Verdict referee(GameState<G>& game, std::array<Agent<G>*, 2> agents, const GameTerms& terms, Random random,
                std::vector<MoveNote>* notes = nullptr) {
    std::array<std::optional<PlayerClock>, 2> clocks;
    Color mover = white;
    try {
        for (const Color color : {white, black}) {
            mover = color;  // so that a failure to start is charged to this player
            agents[color]->new_game(random.next());
            if (const auto& control = terms.allowances[color].time_control) clocks[color].emplace(*control);
        }
        const auto decide = [&]() -> std::optional<Decision<G>> {
            mover = game.side_to_move();
            Limits limits = terms.allowances[mover].limits;
            std::optional<PlayerClock>& clock = clocks[mover];
            if (clock) limits.clock = clock->reading(clocks[!mover].value_or(*clock));
            const Stopwatch watch;
            Decision<G> decision = agents[mover]->choose({game, limits});
            const MoveNote note{decision.has_score() ? std::optional(decision.score) : std::nullopt, decision.depth,
                                watch.seconds()};
            if (limits.stopped()) throw Interrupted{};
            if (clock && !clock->spend(1000 * note.seconds, terms.time_margin)) return std::nullopt;
            if (std::ranges::count(game.legal_moves(), decision.best()) == 0) throw Forfeit("played an illegal move");
            if (notes != nullptr) notes->push_back(note);
            return decision;
        };
        const Outcome outcome = play_game(game, agents, terms.adjudication.adjudicator(), G::ply_limit, decide);
        if (outcome.over()) return {outcome};
        if (outcome.reason == "cutoff") return {{Result::draw, "cutoff"}};
        const Result result = G::can_win(game.position(), !mover) ? win_for(!mover) : Result::draw;
        return {{result, "time_forfeit"}, "ran out of time", mover};
    } catch (const Forfeit& forfeit) {
        return {{win_for(!mover), "forfeit"}, forfeit.what(), mover};
    }
}

}  // namespace chessrl
