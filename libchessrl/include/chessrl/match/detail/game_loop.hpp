#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/search/detail/agent.hpp>

// The loop that plays a game, for matches, self-play and generating data.

namespace chessrl {

/// Ends a game early by the players' own scores.
class Adjudicator {
public:
    /// A rule is off while its plies are zero.
    struct Rules {
        /// A side wins once it has been at least `win_score` ahead for `win_plies` in a row.
        int win_score = 0;
        int win_plies = 0;
        /// From move `draw_from_move` on, `draw_plies` calm plies in a row within `draw_score` are a draw.
        int draw_score = 0;
        int draw_plies = 0;
        int draw_from_move = 0;
        /// A ply is calm if this many reversible plies lead to it. With 0, it is calm if its move is not noisy.
        int calm_after = 0;
    };

    /// A position, and what its mover said and played.
    struct Ply {
        Color mover = white;
        std::optional<int> score{};
        bool is_noisy = false;
        int reversible_plies = 0;
        int move_number = 1;
    };

    Adjudicator() = default;
    explicit Adjudicator(const Rules& rules) : rules_(rules) {}

    /// Takes each ply in turn, and gives the result once it is settled.
    Result add(const Ply& ply) {
        for (const Color color : {white, black}) {
            const bool is_ahead = ply.score && (color == ply.mover ? *ply.score : -*ply.score) >= rules_.win_score;
            ahead_[color] = is_ahead ? ahead_[color] + 1 : 0;
            if (rules_.win_plies > 0 && ahead_[color] >= rules_.win_plies) return win_for(color);
        }
        const bool is_calm = rules_.calm_after > 0 ? ply.reversible_plies >= rules_.calm_after : !ply.is_noisy;
        level_ = ply.score && std::abs(*ply.score) <= rules_.draw_score && is_calm ? level_ + 1 : 0;
        const bool is_drawn =
            rules_.draw_plies > 0 && level_ >= rules_.draw_plies && ply.move_number >= rules_.draw_from_move;
        return is_drawn ? Result::draw : Result::unfinished;
    }

private:
    Rules rules_;
    /// Plies in a row.
    std::array<int, 2> ahead_{};
    int level_ = 0;
};

/// Plays `game` on until the rules or the adjudicator end it. After `ply_cap` plies it is unfinished, for the reason
/// "cutoff". `decide()` gives each `std::optional<Decision<G>>`, and with none the game is left unfinished at once.
/// White's and Black's `agents` are told after each of their moves.
template <Game G>
Outcome play_game(GameState<G>& game, std::array<Agent<G>*, 2> agents, Adjudicator adjudicator, int ply_cap,
                  const auto& decide) {
    Result settled = Result::unfinished;
    for (int plies = 0;; ++plies) {
        if (const Outcome outcome = game.outcome(); outcome.over()) return outcome;
        if (settled != Result::unfinished) return {settled, "adjudication"};
        if (plies >= ply_cap) return {Result::unfinished, "cutoff"};

        const Color mover = game.side_to_move();
        const std::optional<Decision<G>> decision = decide();
        if (!decision) return {};
        const typename G::Position& position = game.position();
        settled = adjudicator.add({.mover = mover,
                                   .score = decision->has_score() ? std::optional(decision->score) : std::nullopt,
                                   .is_noisy = Tactics<G>::is_noisy(position, decision->best()),
                                   .reversible_plies = G::reversible_plies(position),
                                   .move_number = std::max(G::move_number(position), game.plies() / 2 + 1)});
        game.play(decision->best());
        agents[mover]->after_move();
    }
}

}  // namespace chessrl
