#pragma once

#include <chessrl/games/game.hpp>

namespace chessrl {

/// The deepest line that an evaluator must follow.
inline constexpr int max_ply = 128;
/// Static scores stay within this, below every mate score.
inline constexpr int max_evaluation = 20000;

/// Scores positions for the side to move. It is told each move down and up a line, so that it may work incrementally.
/// A null move is not reported, since no piece moves.
template <class E, class G>
concept Evaluator = Game<G> && requires(E evaluator, const typename G::Position& position, typename G::Move move) {
    evaluator.reset(position);
    evaluator.push(position, move);  // `position` is the one before the move
    evaluator.pop();
    { evaluator.evaluate(position) } -> std::same_as<int>;
};

/// The game's piece values.
template <Game G>
struct MaterialEvaluator {
    void reset(const typename G::Position& /*position*/) {}
    void push(const typename G::Position& /*position*/, typename G::Move /*move*/) {}
    void pop() {}
    CHESSRL_INLINE int evaluate(const typename G::Position& position) { return G::material(position); }
};

}  // namespace chessrl
