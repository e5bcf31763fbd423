#pragma once

#include <chessrl/models/quantised_nnue.hpp>

namespace chessrl {

/// Plays an `Nnue` model: each move updates the hidden layer's sums by the few pieces that it changes.
/// One evaluator serves one thread, follows lines of up to `max_ply` moves, and allocates only when it is made.
template <Game G>
class NnueEvaluator {
public:
    using Position = typename G::Position;

    explicit NnueEvaluator(std::shared_ptr<const QuantisedNnue> network)
        : network_(std::move(network)), blocks_(network_->blocks()), stack_((max_ply + 1) * blocks_) {}
    explicit NnueEvaluator(const Model& model)
        : NnueEvaluator(std::make_shared<QuantisedNnue>(PieceSquares::of<G>(), model)) {}

    CHESSRL_INLINE void reset(const Position& position) {
        ply_ = 0;
        linear_[0] = 0;
        std::copy_n(network_->bias(), blocks_, stack_.begin());
        G::for_each_piece(position, [&](Placed piece) {
            linear_[0] += network_->linear(feature(piece));
            QuantisedNnue::apply<+1>(network_->row(feature(piece)), top(), blocks_);
        });
    }

    CHESSRL_INLINE void push(const Position& position, typename G::Move move) {
        assert(ply_ < max_ply);
        FixedList<const Block*, G::max_pieces> removed;
        FixedList<const Block*, G::max_pieces> added;
        std::int32_t linear = linear_[ply_];
        const auto note = [&](auto& rows, int sign) {
            return [&rows, &linear, sign, this](Placed piece) {
                rows.push_back(network_->row(feature(piece)));
                linear += sign * network_->linear(feature(piece));
            };
        };
        G::for_each_change(position, move, note(removed, -1), note(added, 1));

        const Block* before = top();
        linear_[++ply_] = linear;
        QuantisedNnue::update(before, top(), blocks_, removed, added);
    }

    void pop() { --ply_; }

    /// `position` must be the one that the moves have led to.
    CHESSRL_INLINE int evaluate(const Position& position) {
        const Color mover = G::side_to_move(position);
        std::int32_t linear = linear_[ply_];
        if (const std::int64_t* weights = network_->relation_weights(mover))
            linear += weigh_relations<G>(G::piece_sets(position), weights);
        return network_->score(top(), linear, mover);
    }

private:
    using Block = QuantisedNnue::Block;

    static int feature(Placed piece) { return PieceSquares::feature<G>(white, piece); }
    Block* top() { return &stack_[ply_ * blocks_]; }

    std::shared_ptr<const QuantisedNnue> network_;
    std::size_t blocks_;
    std::vector<Block> stack_;
    std::array<std::int32_t, max_ply + 1> linear_{};
    std::size_t ply_ = 0;
};

}  // namespace chessrl
