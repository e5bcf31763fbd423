#pragma once

#include <chessrl/games/detail/bitboard.hpp>
#include <chessrl/games/game.hpp>

#include <array>

namespace chessrl::draughts {

/// Squares are the 32 dark ones in reading order: b8 is 0, a7 is 4, and g1 is 31. A bitboard leaves one unused bit
/// after every eight squares, so that each diagonal step is the same shift everywhere and none wraps round an edge.
using Bitboard = std::uint64_t;

enum Kind : std::uint8_t { man, king };

inline constexpr std::array piece_values{100, 300};
inline constexpr int max_pieces_per_side = 12;

constexpr Bitboard bit(int square) { return Bitboard{1} << (square + square / 8); }
/// The square of the lowest bit, of which there must be one.
CHESSRL_INLINE constexpr int lowest(Bitboard squares) {
    const int cell = *SetBits(squares);
    return cell - cell / 9;
}
constexpr int rank_of(int square) { return 7 - square / 4; }
constexpr int file_of(int square) { return square % 4 * 2 + rank_of(square) % 2; }
/// The square at a file and rank, or -1 for a light one or one off the board.
constexpr int square_at(int file, int rank) {
    return file < 0 || file > 7 || rank < 0 || rank > 7 || (file + rank) % 2 != 0 ? -1 : (7 - rank) * 4 + file / 2;
}

inline constexpr Bitboard board = 0x7FBFDFEFF;
/// The rank counted from `color`'s own side, from 0.
constexpr Bitboard rank_mask(Color color, int rank) { return bit(4 * (color == white ? 7 - rank : rank)) * 0xF; }
inline constexpr Bitboard long_diagonal = bit(3) | bit(7) | bit(10) | bit(14) | bit(17) | bit(21) | bit(24) | bit(28);

/// White's two forward steps, then Black's.
inline constexpr std::array steps{-5, -4, 4, 5};
constexpr Bitboard shift(Bitboard squares, int step) { return (step > 0 ? squares << step : squares >> -step) & board; }

/// Calls `visit` with each set bit alone.
template <class Visit>
CHESSRL_INLINE constexpr void for_each_bit(Bitboard squares, Visit&& visit) {
    for (; squares != 0; squares &= squares - 1) visit(squares & -squares);
}

/// A start, an end and a set of captured pieces. Paths that agree in these are one move.
class Move {
public:
    Move() = default;
    constexpr Move(int from, int to, Bitboard captured, bool promotes)
        : bits_(captured | Bitboard(from) << 40 | Bitboard(to) << 48 | Bitboard(promotes) << 56) {}

    [[nodiscard]] constexpr int from() const { return static_cast<int>(bits_ >> 40) & 31; }
    [[nodiscard]] constexpr int to() const { return static_cast<int>(bits_ >> 48) & 31; }
    [[nodiscard]] constexpr Bitboard captured() const { return bits_ & board; }
    [[nodiscard]] constexpr bool promotes() const { return bits_ >> 56 != 0; }

    constexpr bool operator==(const Move&) const = default;

private:
    std::uint64_t bits_;
};

/// Twelve kings have at most 156 quiet moves. The generator checks that captures fit.
using MoveList = FixedList<Move, 512>;

/// A position of Russian draughts, with the counters of its draw rules. It is a value: a move makes a new one.
class Position {
public:
    /// The start position.
    Position();
    /// Throws if the position cannot be played from.
    Position(std::array<Bitboard, 2> colors, Bitboard kings, Color side_to_move, int king_plies = 0,
             int move_number = 1);

    [[nodiscard]] Color side_to_move() const { return side_; }
    [[nodiscard]] Bitboard pieces(Color color) const { return colors_[color]; }
    [[nodiscard]] Bitboard pieces(Color color, Kind kind) const {
        return colors_[color] & (kind == king ? kings_ : ~kings_);
    }
    [[nodiscard]] Bitboard empty() const { return board ^ colors_[white] ^ colors_[black]; }
    /// Only for an occupied square.
    [[nodiscard]] Kind kind_at(int square) const { return (kings_ & bit(square)) != 0 ? king : man; }
    /// Plies since a man moved or a piece was captured.
    [[nodiscard]] int king_plies() const { return king_plies_; }
    [[nodiscard]] int move_number() const { return move_number_; }
    /// Three words are quicker to mix afresh than to update piece by piece.
    [[nodiscard]] CHESSRL_INLINE std::uint64_t key() const {
        return mix64(colors_[white] ^ Bitboard(side_) << 63) ^ mix64(colors_[black] ^ Bitboard{1} << 62) ^
               mix64(kings_ ^ Bitboard{1} << 61);
    }

    /// The rule of the FMJD's draughts-64, other than repetition, by which the position is drawn; null if none.
    [[nodiscard]] CHESSRL_INLINE const char* rule_draw() const {
        if (diagonal_plies_ >= 2 * 5) return "long_diagonal";
        if (three_kings_plies_ >= 2 * 15) return "three_kings";
        if (ending_plies_ >= 2 * 5) {
            const int count = count_bits(colors_[white] | colors_[black]);
            if (count <= 3 || (count <= 5 && ending_plies_ >= 2 * 30) || (count <= 7 && ending_plies_ >= 2 * 60))
                return "no_progress";
        }
        return king_plies_ >= 2 * 15 ? "kings_only" : nullptr;
    }

    /// The position after a legal move.
    [[nodiscard]] CHESSRL_INLINE Position after(Move move) const {
        const Bitboard from = bit(move.from());
        const Bitboard to = bit(move.to());
        const bool by_king = (kings_ & from) != 0;
        Position next = *this;
        next.colors_[side_] ^= from ^ to;
        next.colors_[!side_] ^= move.captured();
        next.kings_ = (kings_ & ~(from | move.captured())) | (by_king || move.promotes() ? to : 0);
        next.side_ = !side_;
        next.move_number_ += side_;
        next.king_plies_ = by_king && move.captured() == 0 ? king_plies_ + 1 : 0;
        next.ending_plies_ = next.three_kings_plies_ = next.diagonal_plies_ = 0;
        if (move.captured() == 0 && pieces(white, king) != 0 && pieces(black, king) != 0) {
            if (!move.promotes()) next.ending_plies_ = ending_plies_ + 1;
            if (is_three_kings_ending()) next.three_kings_plies_ = three_kings_plies_ + 1;
            if (is_long_diagonal_ending() && next.is_long_diagonal_ending()) next.diagonal_plies_ = diagonal_plies_ + 1;
        }
        return next;
    }

    bool operator==(const Position&) const = default;

private:
    // Both are asked only when each side has a king.

    /// Three kings or more against a lone king.
    [[nodiscard]] CHESSRL_INLINE bool is_three_kings_ending() const {
        return count_bits(kings_) >= 4 && (count_bits(colors_[white]) == 1 || count_bits(colors_[black]) == 1);
    }
    /// Three pieces against a lone king that stands on the long diagonal.
    [[nodiscard]] CHESSRL_INLINE bool is_long_diagonal_ending() const {
        const Bitboard lone = colors_[count_bits(colors_[white]) == 1 ? white : black];
        return count_bits(colors_[white] | colors_[black]) == 4 && count_bits(lone) == 1 && (lone & long_diagonal) != 0;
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

}  // namespace chessrl::draughts
