#pragma once

#include <chessrl/core/detail/fixed_list.hpp>
#include <chessrl/games/draughts/detail/rules.hpp>

namespace chessrl::draughts {

/// A start, an end and a set of captured pieces. Paths that agree in these are one move.
template <class R>
class MoveOf {
public:
    MoveOf() = default;
    constexpr MoveOf(int from, int to, Bitboard captured, bool promotes)
        : bits_(captured >> dropped_bits | Bitboard(from) << from_bit | Bitboard(to) << (from_bit + 8) |
                Bitboard(promotes) << promotion_bit) {}

    [[nodiscard]] constexpr int from() const { return static_cast<int>(bits_ >> from_bit) & square_mask; }
    [[nodiscard]] constexpr int to() const { return static_cast<int>(bits_ >> (from_bit + 8)) & square_mask; }
    [[nodiscard]] constexpr Bitboard captured() const {
        return (bits_ & ((Bitboard{1} << from_bit) - 1)) << dropped_bits;
    }
    [[nodiscard]] constexpr bool promotes() const { return bits_ >> promotion_bit != 0; }

    constexpr bool operator==(const MoveOf&) const = default;

private:
    /// No piece is captured on the first or the last rank, and without those a large board's move fits too.
    static constexpr int dropped_bits = R::side > 8 ? R::per_rank : 0;
    static constexpr int from_bit = R::side > 8 ? 48 : 40;
    static constexpr int promotion_bit = std::min(from_bit + 16, 63);
    static constexpr int square_mask = R::side > 8 ? 63 : 31;

    std::uint64_t bits_;
};

/// Twenty kings have at most 340 quiet moves. The generator checks that captures fit.
template <class R>
using MoveListOf = FixedList<MoveOf<R>, 512>;

/// A position, with the counters of its draw rules. It is a value: a move makes a new one.
template <class R>
class PositionOf {
public:
    /// The start position.
    PositionOf();
    /// Throws if the position cannot be played from.
    PositionOf(std::array<Bitboard, 2> colors, Bitboard kings, Color side_to_move, int king_plies = 0,
               int move_number = 1);

    [[nodiscard]] Color side_to_move() const { return side_; }
    [[nodiscard]] Bitboard pieces(Color color) const { return colors_[color]; }
    [[nodiscard]] Bitboard pieces(Color color, Kind kind) const {
        return colors_[color] & (kind == king ? kings_ : ~kings_);
    }
    [[nodiscard]] Bitboard empty() const { return R::board ^ colors_[white] ^ colors_[black]; }
    /// Only for an occupied square.
    [[nodiscard]] Kind kind_at(int square) const { return (kings_ & bit<R>(square)) != 0 ? king : man; }
    /// Plies since a man moved or a piece was captured.
    [[nodiscard]] int king_plies() const { return king_plies_; }
    [[nodiscard]] int move_number() const { return move_number_; }
    /// Three words are quicker to mix afresh than to update piece by piece.
    [[nodiscard]] CHESSRL_INLINE std::uint64_t key() const {
        return mix64(colors_[white] ^ Bitboard(side_) << 63) ^ mix64(colors_[black] ^ Bitboard{1} << 62) ^
               mix64(kings_ ^ Bitboard{1} << 61);
    }

    /// The FMJD's rule, other than repetition, by which the position is drawn; null if none.
    [[nodiscard]] CHESSRL_INLINE const char* rule_draw() const {
        if constexpr (!is_russian) {
            if (ending_plies_ >= 2 * 5 && (ending_plies_ >= 2 * 16 || piece_count() <= 3)) return "lone_king";
            return king_plies_ >= 2 * 25 ? "kings_only" : nullptr;
        }
        if (diagonal_plies_ >= 2 * 5) return "long_diagonal";
        if (three_kings_plies_ >= 2 * 15) return "three_kings";
        if (ending_plies_ >= 2 * 5) {
            const int count = piece_count();
            if (count <= 3 || (count <= 5 && ending_plies_ >= 2 * 30) || (count <= 7 && ending_plies_ >= 2 * 60))
                return "no_progress";
        }
        return king_plies_ >= 2 * 15 ? "kings_only" : nullptr;
    }

    /// The position after a legal move.
    [[nodiscard]] CHESSRL_INLINE PositionOf after(MoveOf<R> move) const {
        const Bitboard from = bit<R>(move.from());
        const Bitboard to = bit<R>(move.to());
        const bool by_king = (kings_ & from) != 0;
        PositionOf next = *this;
        next.colors_[side_] ^= from ^ to;
        next.colors_[!side_] ^= move.captured();
        next.kings_ = (kings_ & ~(from | move.captured())) | (by_king || move.promotes() ? to : 0);
        next.side_ = !side_;
        next.move_number_ += side_;
        next.king_plies_ = by_king && move.captured() == 0 ? king_plies_ + 1 : 0;
        next.ending_plies_ = next.three_kings_plies_ = next.diagonal_plies_ = 0;
        if (move.captured() != 0 || pieces(white, king) == 0 || pieces(black, king) == 0) return next;
        if constexpr (!is_russian) {
            if (piece_count() <= 4 && has_lone_piece()) next.ending_plies_ = ending_plies_ + 1;
        } else {
            if (!move.promotes()) next.ending_plies_ = ending_plies_ + 1;
            if (is_three_kings_ending()) next.three_kings_plies_ = three_kings_plies_ + 1;
            if (is_long_diagonal_ending() && next.is_long_diagonal_ending()) next.diagonal_plies_ = diagonal_plies_ + 1;
        }
        return next;
    }

    bool operator==(const PositionOf&) const = default;

private:
    static constexpr bool is_russian = std::is_same_v<R, RussianRules>;

    [[nodiscard]] CHESSRL_INLINE int piece_count() const { return count_bits(colors_[white] | colors_[black]); }
    [[nodiscard]] CHESSRL_INLINE bool has_lone_piece() const {
        return count_bits(colors_[white]) == 1 || count_bits(colors_[black]) == 1;
    }

    // These two are asked only when each side has a king.

    /// Three kings or more against a lone king.
    [[nodiscard]] CHESSRL_INLINE bool is_three_kings_ending() const {
        return count_bits(kings_) >= 4 && has_lone_piece();
    }
    /// Three pieces against a lone king that stands on the long diagonal.
    [[nodiscard]] CHESSRL_INLINE bool is_long_diagonal_ending() const {
        const Bitboard lone = colors_[count_bits(colors_[white]) == 1 ? white : black];
        return piece_count() == 4 && count_bits(lone) == 1 && (lone & long_diagonal) != 0;
    }

    std::array<Bitboard, 2> colors_;
    Bitboard kings_;
    std::int32_t king_plies_;
    std::int32_t ending_plies_ = 0;
    std::int32_t three_kings_plies_ = 0;
    std::int32_t diagonal_plies_ = 0;
    std::int32_t move_number_;
    Color side_;
};

using Move = MoveOf<RussianRules>;
using MoveList = MoveListOf<RussianRules>;
using Position = PositionOf<RussianRules>;

}  // namespace chessrl::draughts
