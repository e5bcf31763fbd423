#pragma once

#include <chessrl/games/detail/bitboard.hpp>
#include <chessrl/games/game.hpp>

namespace chessrl::connect_four {

inline constexpr int columns = 7;
inline constexpr int rows = 6;

/// Bit `8 * row + column`, from the lower left corner. The eighth column stays empty, so that no line wraps round.
using Bitboard = std::uint64_t;

inline constexpr Bitboard bottom_row = 0x7F;
inline constexpr Bitboard first_column = 0x0101'0101'0101;
inline constexpr Bitboard board = bottom_row * first_column;
/// The steps along a row, a column and the two diagonals.
inline constexpr std::array line_steps{1, 8, 7, 9};

/// Squares are numbered along the rows, from 0 to 41.
constexpr Bitboard bit(int square) { return Bitboard{1} << (square + square / columns); }
constexpr int square_of_bit(int index) { return index - index / 8; }

CHESSRL_INLINE constexpr bool has_four(Bitboard discs) {
    Bitboard fours = 0;
    for (const int step : line_steps) {
        const Bitboard twos = discs & discs >> step;
        fours |= twos & twos >> 2 * step;
    }
    return fours != 0;
}

/// The squares, empty or not, on which one more disc would make four in a row.
CHESSRL_INLINE constexpr Bitboard completing_squares(Bitboard discs) {
    Bitboard squares = 0;
    for (const int step : line_steps) {
        const Bitboard two_behind = discs << step & discs << 2 * step;
        const Bitboard two_ahead = discs >> step & discs >> 2 * step;
        squares |= two_behind & (discs << 3 * step | discs >> step);
        squares |= two_ahead & (discs >> 3 * step | discs << step);
    }
    return squares & board;
}

/// The square that the disc lands on.
struct Move {
    std::uint8_t square;

    [[nodiscard]] constexpr int column() const { return square % columns; }
    constexpr bool operator==(const Move&) const = default;
};

using MoveList = FixedList<Move, columns>;

/// A position of Connect Four. It is a value: a move makes a new one.
class Position {
public:
    /// The empty board.
    Position() = default;
    /// The side to move follows from the counts. Throws if the position cannot be played from.
    explicit Position(std::array<Bitboard, 2> discs);

    [[nodiscard]] Color side_to_move() const { return side_; }
    [[nodiscard]] Bitboard discs(Color color) const { return discs_[color]; }
    [[nodiscard]] Bitboard occupied() const { return discs_[white] | discs_[black]; }
    /// Whether the side that has just moved has four in a row.
    [[nodiscard]] bool lost() const { return lost_; }
    /// The lowest empty square of each column, or none once the game is won.
    [[nodiscard]] Bitboard playable() const { return lost_ ? 0 : (occupied() << 8 | bottom_row) & board & ~occupied(); }
    /// The playable squares on which `color` would win at once.
    [[nodiscard]] CHESSRL_INLINE Bitboard wins(Color color) const {
        return completing_squares(discs_[color]) & playable();
    }
    /// White's discs and the top of each column tell positions apart, and `mix64` is one to one, so keys never collide.
    [[nodiscard]] CHESSRL_INLINE std::uint64_t key() const {
        return mix64(discs_[white] | ((occupied() << 8 | bottom_row) & ~occupied()));
    }

    /// The position after a legal move.
    [[nodiscard]] CHESSRL_INLINE Position after(Move move) const {
        Position next = *this;
        next.discs_[side_] |= bit(move.square);
        next.lost_ = has_four(next.discs_[side_]);
        next.side_ = !side_;
        return next;
    }

    bool operator==(const Position&) const = default;

private:
    std::array<Bitboard, 2> discs_{};
    Color side_ = white;
    bool lost_ = false;
};

/// Appends a move for each of some playable squares. The middle columns come first, as they are most often the best.
CHESSRL_INLINE void append_moves(Bitboard squares, MoveList& moves) {
    for (const int column : {3, 2, 4, 1, 5, 0, 6}) {
        if (const Bitboard landing = squares & first_column << column)
            moves.push_back({static_cast<std::uint8_t>(square_of_bit(*SetBits(landing)))});
    }
}

/// Reads the rows from the top as FEN does, such as `7/7/7/7/3o3/3x3 x`, where x moves first. It also reads the columns
/// played from the start, such as `44`, and passes over a score after them, as solvers' test sets have.
Position parse_position(std::string_view text);
/// The rows, and the side to move.
std::string format_position(const Position& position);

/// Reads a column, from 1. Throws if no disc can be played there.
Move parse_move(const Position& position, std::string_view text);

}  // namespace chessrl::connect_four
