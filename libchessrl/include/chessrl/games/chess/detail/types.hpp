#pragma once

#include <chessrl/games/detail/bitboard.hpp>
#include <chessrl/games/game.hpp>

#include <array>
#include <cstdint>

namespace chessrl::chess {

/// One bit for each square.
using Bitboard = std::uint64_t;

/// Numbered along the ranks: a1 is 0, b1 is 1, and h8 is 63.
enum Square : std::uint8_t { a1 = 0, c1 = 2, d1 = 3, e1 = 4, f1 = 5, g1 = 6, h1 = 7, no_square = 64 };

enum Kind : std::uint8_t { pawn, knight, bishop, rook, queen, king, no_kind };

/// The textbook values. The `material` player and the yardsticks count with them; no learned evaluation does.
inline constexpr std::array<int, 7> piece_values{100, 300, 300, 500, 900, 0, 0};

constexpr Square square_at(int file, int rank) { return static_cast<Square>(rank * 8 + file); }
constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }
constexpr Square offset(Square square, int step) { return static_cast<Square>(square + step); }
/// White's square as it is, and for Black its reflection across the middle of the board.
constexpr Square relative(Color color, Square square) { return static_cast<Square>(square ^ (color * 56)); }
/// The step of a pawn's push.
constexpr int forward(Color color) { return color == white ? 8 : -8; }

inline constexpr Bitboard dark_squares = 0xAA55AA55AA55AA55;

constexpr Bitboard bit(Square square) { return Bitboard{1} << square; }
constexpr Bitboard file_mask(int file) { return Bitboard{0x0101010101010101} << file; }
/// The rank counted from `color`'s own side, from 0.
constexpr Bitboard rank_mask(Color color, int rank) { return Bitboard{0xFF} << (8 * (rank ^ (color * 7))); }
constexpr bool several(Bitboard squares) { return (squares & (squares - 1)) != 0; }
constexpr auto each(Bitboard squares) { return SetBits<Bitboard, Square>(squares); }
/// `squares` must not be empty.
CHESSRL_INLINE constexpr Square lowest(Bitboard squares) { return *each(squares); }
constexpr Bitboard shift(Bitboard squares, int step) { return step > 0 ? squares << step : squares >> -step; }

/// Sixteen bits. Castling is stored as the king taking its own rook, which also serves Chess960.
class Move {
public:
    /// A promotion's flag is the kind promoted to.
    enum Flag : std::uint8_t { plain = 0, en_passant = 8, castling = 9 };

    Move() = default;
    constexpr Move(Square from, Square to, Flag flag = plain) : bits_(from | (to << 6) | (flag << 12)) {}
    constexpr Move(Square from, Square to, Kind promotion) : Move(from, to, static_cast<Flag>(promotion)) {}

    static constexpr Move from_bits(std::uint16_t bits) { return std::bit_cast<Move>(bits); }

    [[nodiscard]] constexpr Square from() const { return static_cast<Square>(bits_ & 63); }
    [[nodiscard]] constexpr Square to() const { return static_cast<Square>((bits_ >> 6) & 63); }
    [[nodiscard]] constexpr Flag flag() const { return static_cast<Flag>(bits_ >> 12); }
    [[nodiscard]] constexpr bool is_promotion() const { return flag() != plain && flag() < en_passant; }
    /// Only for promotions.
    [[nodiscard]] constexpr Kind promotion() const { return static_cast<Kind>(flag()); }
    [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }

    /// Where castling puts the king, and where it puts the rook.
    [[nodiscard]] constexpr Square castled_king() const { return square_at(to() > from() ? 6 : 2, rank_of(from())); }
    [[nodiscard]] constexpr Square castled_rook() const { return square_at(to() > from() ? 5 : 3, rank_of(from())); }

    constexpr bool operator==(const Move&) const = default;

private:
    std::uint16_t bits_;
};

inline constexpr int max_pieces_per_side = 16;

/// Room for any position that `Position` accepts: 15 queens with 27 moves each, and a king with 10.
using MoveList = FixedList<Move, 15 * 27 + 10>;

}  // namespace chessrl::chess
