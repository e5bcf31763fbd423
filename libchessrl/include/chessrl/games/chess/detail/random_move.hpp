#pragma once

#include <chessrl/games/chess/detail/movegen.hpp>

namespace chessrl::chess {
namespace detail {

/// Keeps the generator's sets of moves whole, so that one move can be picked without listing the others.
class SetSink {
public:
    CHESSRL_INLINE void one(Move move) { add({bit(move.to()), move.from(), 0, move.flag(), 1}); }
    CHESSRL_INLINE void piece(Square from, Bitboard targets) { add({targets, from, 0, Move::plain, 1}); }
    CHESSRL_INLINE void pawns(Bitboard targets, int step) {
        add({targets, no_square, static_cast<std::int8_t>(step), Move::plain, 1});
    }
    CHESSRL_INLINE void promotions(Bitboard targets, int step) {
        add({targets, no_square, static_cast<std::int8_t>(step), Move::plain, 4});
    }

    [[nodiscard]] std::size_t count() const { return firsts_[size_]; }

    /// The move that `legal_moves` lists at this index.
    [[nodiscard]] CHESSRL_INLINE Move at(std::size_t index) const {
        std::size_t found = 0;
        for (std::size_t i = 1; i < size_; ++i) found += firsts_[i] <= index ? 1 : 0;
        const Set& set = sets_[found];
        const std::size_t within = index - firsts_[found];
        Bitboard targets = set.targets;
        for (std::size_t skip = set.moves_per_target == 1 ? within : within / 4; skip > 0; --skip)
            targets &= targets - 1;
        const Square to = lowest(targets);
        const Square from = set.step == 0 ? set.from : offset(to, -set.step);
        return set.moves_per_target == 1 ? Move(from, to, set.flag) : Move(from, to, promotion_order[within % 4]);
    }

private:
    struct Set {
        Bitboard targets;
        Square from;
        std::int8_t step;
        Move::Flag flag;
        std::uint8_t moves_per_target;
    };

    /// A queen makes two sets; the king, castling, pawns and en passant make at most twelve.
    static constexpr std::size_t capacity = 2 * (max_pieces_per_side - 1) + 12;

    CHESSRL_INLINE void add(Set set) {
        sets_[size_] = set;
        firsts_[size_ + 1] = firsts_[size_] + set.moves_per_target * count_bits(set.targets);
        ++size_;
    }

    std::size_t size_ = 0;
    std::array<Set, capacity> sets_;
    std::array<std::uint16_t, capacity + 1> firsts_{};
};

}  // namespace detail

/// A legal move, each as likely as any other; none if there is none.
CHESSRL_INLINE std::optional<Move> random_move(const Position& position, Random& random) {
    detail::SetSink sink;
    detail::generate<Moves::all>(position, sink);
    return sink.count() == 0 ? std::nullopt : std::optional(sink.at(random.below(sink.count())));
}

}  // namespace chessrl::chess
