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
        totals_[0] = {};
        accumulator_.clear();
        G::for_each_piece(position, [&](Placed piece) {
            ++totals_[0].pieces;
            totals_[0].linear += accumulator_.linear(feature(piece));
            accumulator_.add(0, accumulator_.row(feature(piece)));
        });
    }

    CHESSRL_INLINE void push(const Position& position, typename G::Move move) {
        assert(ply_ < max_ply);
        FixedList<const Accumulator::Block*, G::max_pieces> removed;
        FixedList<const Accumulator::Block*, G::max_pieces> added;
        std::int32_t linear = totals_[ply_].linear;
        const auto note = [&](auto& rows, int sign) {
            return [&rows, &linear, sign, this](Placed piece) {
                rows.push_back(accumulator_.row(feature(piece)));
                linear += sign * accumulator_.linear(feature(piece));
            };
        };
        G::for_each_change(position, move, note(removed, -1), note(added, 1));

        const auto pieces = static_cast<std::uint32_t>(totals_[ply_].pieces + added.size() - removed.size());
        totals_[++ply_] = {linear, pieces};
        accumulator_.update(ply_ - 1, ply_, removed, added);
    }

    void pop() { --ply_; }

    /// `position` must be the one that the moves have led to.
    CHESSRL_INLINE int evaluate(const Position& position) {
        return accumulator_.score(ply_, totals_[ply_].linear, totals_[ply_].pieces, G::side_to_move(position),
                                  [&] { return G::piece_sets(position); });
    }

private:
    /// Of one ply: the linear path for White, and the number of pieces.
    struct Totals {
        std::int32_t linear = 0;
        std::uint32_t pieces = 0;
    };

    static int feature(Placed piece) { return PieceSquares::feature<G>(white, piece); }

    Accumulator accumulator_;
    std::array<Totals, max_ply + 1> totals_{};
    std::size_t ply_ = 0;
};

}  // namespace chessrl
