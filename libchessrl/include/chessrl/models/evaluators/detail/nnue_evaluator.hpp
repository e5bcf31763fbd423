#pragma once

#include <chessrl/models/nnue/detail/accumulator.hpp>

namespace chessrl {

/// Plays an `nnue` model in integers: each move updates the first layer's sums by the few pieces that it changes.
/// One evaluator serves one thread, follows lines of up to `max_ply` moves, and allocates only when it is made. Copies
/// share the weights.
template <Game G>
class NnueEvaluator {
public:
    using Position = typename G::Position;

    explicit NnueEvaluator(const Model& model) : accumulator_(PieceSquares::of<G>(), model, max_ply) {}

    CHESSRL_INLINE void reset(const Position& position) {
        ply_ = 0;
        linear_[0] = 0;
        accumulator_.clear();
        G::for_each_piece(position, [&](Placed piece) {
            linear_[0] += accumulator_.linear(feature(piece));
            accumulator_.add(0, accumulator_.row(feature(piece)));
        });
    }

    CHESSRL_INLINE void push(const Position& position, typename G::Move move) {
        assert(ply_ < max_ply);
        FixedList<const Accumulator::Block*, G::max_pieces> removed;
        FixedList<const Accumulator::Block*, G::max_pieces> added;
        std::int32_t linear = linear_[ply_];
        const auto note = [&](auto& rows, int sign) {
            return [&rows, &linear, sign, this](Placed piece) {
                rows.push_back(accumulator_.row(feature(piece)));
                linear += sign * accumulator_.linear(feature(piece));
            };
        };
        G::for_each_change(position, move, note(removed, -1), note(added, 1));

        linear_[++ply_] = linear;
        accumulator_.update(ply_ - 1, ply_, removed, added);
    }

    void pop() { --ply_; }

    /// `position` must be the one that the moves have led to.
    CHESSRL_INLINE int evaluate(const Position& position) {
        return accumulator_.score(ply_, linear_[ply_], G::side_to_move(position),
                                  [&] { return G::piece_sets(position); });
    }

private:
    static int feature(Placed piece) { return PieceSquares::feature<G>(white, piece); }

    Accumulator accumulator_;
    std::array<std::int32_t, max_ply + 1> linear_{};
    std::size_t ply_ = 0;
};

}  // namespace chessrl
