#pragma once

#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/models/evaluators/detail/capture_search.hpp>

// The hand-written evaluation that `online-td` starts from. docs/online-td.md has its formula.
namespace chessrl {

/// The terms beside material, each as the mover's less the other side's.
struct PositionalTerms {
    /// Squares, weighted from 1 on the edge to 8 in the centre.
    int space = 0;
    /// How much of the army is left, from 0 to `full_phase`.
    int phase = 0;
    /// Legal moves.
    int mobility = 0;

    static constexpr int full_phase = 24;
};

PositionalTerms positional_terms(const chess::Position& position);
PositionalTerms positional_terms(const draughts::Position& position);
/// A game with no terms of its own is judged by material.
PositionalTerms positional_terms(const auto& /*position*/) { return {}; }

/// The mover's material once the captures and promotions of the next eight plies are played out.
template <Game G>
int quiescent_material(const typename G::Position& position) {
    MaterialEvaluator<G> material;
    return isa::dispatch([&]<class Target>(Target) {
        return capture_search<G, Target, InCheck::may_stand>(material, position, 8, -max_evaluation, max_evaluation);
    });
}

/// tanh((material / 100 + 0.1 space + 0.05 mobility) / 8), with space in eighths and scaled by the phase.
float heuristic_value(int material, const PositionalTerms& terms);

/// The mover's expected result, from -1 to 1.
template <Game G>
float heuristic_value(const typename G::Position& position) {
    return heuristic_value(quiescent_material<G>(position), positional_terms(position));
}

#define CHESSRL_DECLARE(G) extern template float heuristic_value<G>(const G::Position&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
