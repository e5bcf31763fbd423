#pragma once

#include <chessrl/search/detail/agent.hpp>

namespace chessrl {

/// An agent that scores each candidate move, and picks among the best by seed.
template <Game G>
class ScoringAgent : public Agent<G> {
public:
    using MoveList = typename G::MoveList;

    void new_game(std::uint64_t seed) override { random_ = Random(seed); }

    Decision<G> choose(const Request<G>& request) override {
        MoveList moves = request.candidates();
        const int score = keep_best(request.game, moves);
        Decision<G> decision = Decision<G>::of(random_.pick(moves), score);
        decision.depth = depth();
        return decision;
    }

    MoveList best_moves(const Request<G>& request) override {
        MoveList moves = request.candidates();
        keep_best(request.game, moves);
        return moves;
    }

    /// Leaves only the best of `moves`, in their order, and returns their score.
    virtual int keep_best(const GameState<G>& game, MoveList& moves) = 0;

protected:
    /// The plies behind its scores, or 0 if they mean nothing.
    [[nodiscard]] virtual int depth() const { return 1; }
    /// `score(index, best so far)` may return any lower number for a move that is worse than the best so far.
    template <class Value, class Score>
    static Value keep_highest(MoveList& moves, Value floor, Score score) {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < moves.size(); ++i) {
            const Value value = score(i, floor);
            if (value > floor) kept = 0;
            if (value >= floor || kept == 0) {
                floor = value;
                moves[kept++] = moves[i];
            }
        }
        moves.set_end(moves.begin() + kept);
        return floor;
    }

    Random& random() { return random_; }

private:
    Random random_;
};

}  // namespace chessrl
