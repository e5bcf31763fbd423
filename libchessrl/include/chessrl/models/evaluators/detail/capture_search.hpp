#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/models/evaluators/detail/evaluator.hpp>

#include <algorithm>

namespace chessrl {

/// What a mover may do who is in check. One who must capture never stands on the static score.
enum class InCheck : std::uint8_t { evades, may_stand };

/// Alpha-beta over the captures and promotions that do not lose material, for at most `plies`. The mover may stand on
/// the evaluator's score instead, unless it must respond, and then all its moves are tried. The evaluator must be at
/// `position`. It keeps nothing between calls, unlike the quiescence search inside `AlphaBeta`, which shares that
/// search's hash table and histories.
template <Game G, class Target, InCheck Rule = InCheck::evades, Evaluator<G> E>
int capture_search(E& evaluator, const typename G::Position& position, int plies, int alpha, int beta) {
    return Target::call([=, &evaluator, &position] {
        constexpr bool responds = Rule == InCheck::evades || G::captures_are_compulsory;
        const bool may_stand = plies == 0 || !responds || !Tactics<G>::must_respond(position);
        int best = may_stand ? evaluator.evaluate(position) : -max_evaluation;
        if (plies == 0 || best >= beta) return best;

        typename G::MoveList moves;
        if (may_stand) {
            Tactics<G>::noisy_moves(position, moves);
        } else {
            G::legal_moves(position, moves);
        }
        const auto rank = [&](auto move) {
            return Tactics<G>::is_noisy(position, move) ? G::noisy_rank(position, move) : -1;
        };
        for (auto* move = moves.begin(); move != moves.end() && best < beta; ++move) {
            std::iter_swap(move, std::ranges::max_element(move, moves.end(), {}, rank));
            if (may_stand && !G::see_ge(position, *move, 0)) continue;
            evaluator.push(position, *move);
            best = std::max(best, -capture_search<G, Target, Rule>(evaluator, G::play(position, *move), plies - 1,
                                                                   -beta, -std::max(alpha, best)));
            evaluator.pop();
        }
        return best;
    });
}

}  // namespace chessrl
