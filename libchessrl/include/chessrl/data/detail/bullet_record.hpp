#pragma once

#include <chessrl/data/detail/scored_position.hpp>

#include <cstring>

namespace chessrl {

/// A scored position in Jamie Whiting's bulletformat, byte for byte as a file has it. All of it is from the mover's
/// view: with Black to move, the board is flipped and the colours are swapped. It has no castling, en passant or
/// counters.
struct BulletRecord {
    std::uint64_t occupied;
    /// Four bits for each occupied square, the lowest first: the `chess::Kind`, plus 8 for the other side's pieces.
    std::array<std::uint8_t, 16> pieces;
    std::int16_t score;
    /// 0 for a loss, 1 for a draw and 2 for a win.
    std::uint8_t result;
    /// Each king's square as its own side sees the board.
    std::uint8_t king;
    std::uint8_t their_king;
    /// The format leaves these bytes to its users. Here they are one of the two marks, or else mean nothing.
    std::array<std::uint8_t, 3> extra;

    /// Beside a mark, the missing score is 0 and the missing result is a draw.
    static constexpr std::array<std::uint8_t, 3> no_score_mark{'n', 'o', 'S'};
    static constexpr std::array<std::uint8_t, 3> no_result_mark{'n', 'o', 'R'};
    [[nodiscard]] CHESSRL_INLINE bool has_score() const { return extra != no_score_mark; }
    [[nodiscard]] CHESSRL_INLINE bool has_result() const { return extra != no_result_mark; }

    static BulletRecord of(const ScoredPosition& scored);
    /// With the mover as White. Throws if the record is damaged, or its position cannot be played from.
    [[nodiscard]] ScoredPosition unpack() const;

    /// Calls `visit(plane, square)` for each piece. The mover's kinds are planes 0 to 5, and the other side's 6 to 11.
    CHESSRL_INLINE void for_each_piece(auto&& visit) const {
        for (int index = 0; const int square : SetBits(occupied)) {
            const int code = code_at(index++);
            visit(code - (code >> 3) * 2, square);
        }
    }

    /// `occupied`, and then four bits of plane for each piece, as `PieceSquares::pack` lays a board out.
    [[nodiscard]] CHESSRL_INLINE std::array<std::byte, 24> packed_board() const {
        std::array<std::uint64_t, 3> words{occupied, codes()[0], codes()[1]};
        for (const int half : {1, 2}) words[half] -= (words[half] & 8 * every_code) >> 2;
        return std::bit_cast<std::array<std::byte, 24>>(words);
    }

    /// What makes the bytes unfit to train on, or null. This is quick, and checks less than `unpack` does.
    [[nodiscard]] CHESSRL_INLINE const char* fault() const {
        if (count_bits(occupied) > 32) return "there are more than 32 pieces";
        if (result > 2) return "the result is not 0, 1 or 2";
        for (const std::uint64_t half : codes()) {
            if ((half >> 1 & half >> 2 & every_code) != 0) return "a piece is of no known kind";
        }
        const bool kings =
            (king | their_king) < 64 && holds(king, chess::king) && holds(their_king ^ 56, 8 + chess::king);
        return kings ? nullptr : "the kings are not where the record says";
    }

    /// Whether the mover is in check. The record must have no `fault`.
    [[nodiscard]] CHESSRL_INLINE bool in_check() const {
        using namespace chess;
        const auto own_king = static_cast<Square>(king);
        const Bitboard diagonal = bishop_attacks(own_king, occupied);
        const Bitboard straight = rook_attacks(own_king, occupied);
        // By a piece's code, the squares from which it would give check.
        const std::array<Bitboard, 16> checks_from{0,
                                                   0,
                                                   0,
                                                   0,
                                                   0,
                                                   0,
                                                   0,
                                                   0,
                                                   pawn_attacks(white, own_king),
                                                   knight_attacks(own_king),
                                                   diagonal,
                                                   straight,
                                                   diagonal | straight};
        Bitboard checkers = 0;
        for (const Square square : each((diagonal | straight | knight_attacks(own_king)) & occupied))
            checkers |= checks_from[code_on(square)] & bit(square);
        return checkers != 0;
    }

    bool operator==(const BulletRecord&) const = default;

private:
    static constexpr std::uint64_t every_code = 0x1111'1111'1111'1111;

    [[nodiscard]] CHESSRL_INLINE std::array<std::uint64_t, 2> codes() const {
        return std::bit_cast<std::array<std::uint64_t, 2>>(pieces);
    }
    [[nodiscard]] CHESSRL_INLINE int code_at(int index) const { return pieces[index / 2] >> (index % 2 * 4) & 15; }
    [[nodiscard]] CHESSRL_INLINE int code_on(int square) const {
        return code_at(count_bits(occupied & ((std::uint64_t{1} << square) - 1)));
    }
    [[nodiscard]] CHESSRL_INLINE bool holds(int square, int code) const {
        return (occupied >> square & 1) != 0 && code_on(square) == code;
    }
};

static_assert(sizeof(BulletRecord) == 32 && std::endian::native == std::endian::little);

}  // namespace chessrl
