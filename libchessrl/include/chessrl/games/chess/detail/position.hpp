#pragma once

#include <chessrl/games/chess/detail/attacks.hpp>
#include <chessrl/games/chess/detail/zobrist.hpp>

namespace chessrl::chess {

/// What a position is made from, before any check.
struct Setup {
    std::array<Bitboard, 6> kinds{};
    std::array<Bitboard, 2> colors{};
    Color side_to_move = white;
    /// The rooks that may castle: each on its king's back rank, at most one on either side of that king.
    Bitboard castling_rooks = 0;
    Square en_passant = no_square;
    int halfmove_clock = 0;
    int move_number = 1;
    bool chess960 = false;
};

/// A chess position that can be played from. It is a value: a move makes a new one.
class Position {
public:
    /// The start position.
    Position();
    /// Throws if the setup cannot be played from. An en-passant square that cannot apply is dropped.
    explicit Position(const Setup& setup);

    [[nodiscard]] Color side_to_move() const { return side_; }
    [[nodiscard]] Bitboard occupied() const { return colors_[white] | colors_[black]; }
    [[nodiscard]] Bitboard pieces(Color color) const { return colors_[color]; }
    [[nodiscard]] Bitboard pieces(Kind kind) const { return kinds_[kind]; }
    [[nodiscard]] Bitboard pieces(Color color, Kind kind) const { return colors_[color] & kinds_[kind]; }
    [[nodiscard]] Bitboard diagonal_sliders() const { return kinds_[bishop] | kinds_[queen]; }
    [[nodiscard]] Bitboard straight_sliders() const { return kinds_[rook] | kinds_[queen]; }
    [[nodiscard]] Kind kind_at(Square square) const { return board_[square]; }
    /// Only for an occupied square.
    [[nodiscard]] Color color_at(Square square) const { return static_cast<Color>((colors_[black] >> square) & 1); }
    [[nodiscard]] CHESSRL_INLINE Square king_square(Color color) const { return lowest(pieces(color, king)); }
    /// The pieces that give check.
    [[nodiscard]] Bitboard checkers() const { return checkers_; }
    [[nodiscard]] Bitboard castling_rooks() const { return castling_rooks_; }
    /// Set only when a legal capture there exists, so equal positions have equal keys.
    [[nodiscard]] Square en_passant() const { return en_passant_; }
    [[nodiscard]] int halfmove_clock() const { return halfmove_clock_; }
    [[nodiscard]] int move_number() const { return move_number_; }
    /// Whether castling is written in the Chess960 way.
    [[nodiscard]] bool chess960() const { return chess960_; }
    [[nodiscard]] std::uint64_t key() const { return key_; }

    /// The pieces of both colours that would attack `square` if only `occupied` blocked the sliders.
    [[nodiscard]] CHESSRL_INLINE Bitboard attackers(Square square, Bitboard occupied) const {
        return (pawn_attacks(white, square) & pieces(black, pawn)) |
               (pawn_attacks(black, square) & pieces(white, pawn)) | (knight_attacks(square) & kinds_[knight]) |
               (king_attacks(square) & kinds_[king]) | (bishop_attacks(square, occupied) & diagonal_sliders()) |
               (rook_attacks(square, occupied) & straight_sliders());
    }

    /// Whether the mover's pawn on `from` can capture en passant on `to` and leave its king safe.
    [[nodiscard]] CHESSRL_INLINE bool en_passant_is_safe(Square from, Square to) const {
        const Bitboard victim = bit(offset(to, -forward(side_)));
        const Bitboard after = (occupied() ^ bit(from) ^ victim) | bit(to);
        return (attackers(king_square(side_), after) & colors_[!side_] & ~victim) == 0;
    }

    [[nodiscard]] bool is_capture(Move move) const {
        return (colors_[!side_] & bit(move.to())) != 0 || move.flag() == Move::en_passant;
    }

    /// Bare kings, a single knight, or only bishops that all stand on one square colour.
    [[nodiscard]] CHESSRL_INLINE bool insufficient_material() const {
        if ((kinds_[pawn] | straight_sliders()) != 0) return false;
        if (kinds_[knight] != 0) return !several(kinds_[knight] | kinds_[bishop]);
        return (kinds_[bishop] & dark_squares) == 0 || (kinds_[bishop] & ~dark_squares) == 0;
    }

    /// Calls `removed` for each piece that a legal move takes off a square, then `added` for each that it puts down.
    template <class Removed, class Added>
    CHESSRL_INLINE void for_each_change(Move move, Removed&& removed, Added&& added) const {
        const Square from = move.from();
        const Square to = move.to();
        const Kind moved = board_[from];
        removed(Placed{side_, moved, from});
        if (move.flag() == Move::castling) [[unlikely]] {
            removed(Placed{side_, rook, to});
            added(Placed{side_, king, move.castled_king()});
            added(Placed{side_, rook, move.castled_rook()});
            return;
        }
        if (board_[to] != no_kind) removed(Placed{!side_, board_[to], to});
        if (move.flag() == Move::en_passant) [[unlikely]] {
            removed(Placed{!side_, pawn, to - forward(side_)});
        }
        added(Placed{side_, move.is_promotion() ? move.promotion() : moved, to});
    }

    /// The position after a legal move.
    [[nodiscard]] CHESSRL_INLINE Position after(Move move) const {
        Position next = *this;
        for_each_change(
            move, [&](Placed piece) { next.toggle(piece, no_kind); },
            [&](Placed piece) { next.toggle(piece, static_cast<Kind>(piece.kind)); });

        const Square from = move.from();
        const Square to = move.to();
        const Kind moved = board_[from];
        const Bitboard lost = castling_rooks_ & (bit(from) | bit(to) | (moved == king ? rank_mask(side_, 0) : 0));
        for (const Square square : each(lost)) next.key_ ^= zobrist.castling[square];
        next.castling_rooks_ ^= lost;
        next.halfmove_clock_ = moved == pawn || is_capture(move) ? 0 : halfmove_clock_ + 1;
        next.move_number_ += side_;
        next.switch_sides();
        next.find_checkers();
        if (moved == pawn && (from ^ to) == 16) next.offer_en_passant(offset(from, forward(side_)));
        return next;
    }

    /// The position after the mover passes, which counts towards the fifty moves. After a pass out of check, moves may
    /// be counted but not played, since one takes the king.
    [[nodiscard]] CHESSRL_INLINE Position after_pass() const {
        Position next = *this;
        next.switch_sides();
        ++next.halfmove_clock_;
        next.checkers_ = 0;
        return next;
    }

    bool operator==(const Position&) const = default;

private:
    CHESSRL_INLINE void toggle(Placed piece, Kind left_there) {
        const auto square = static_cast<Square>(piece.square);
        kinds_[piece.kind] ^= bit(square);
        colors_[piece.color] ^= bit(square);
        board_[square] = left_there;
        key_ ^= zobrist.piece[piece.color][piece.kind][square];
    }

    CHESSRL_INLINE void switch_sides() {
        key_ ^= zobrist.black_to_move ^ zobrist.en_passant[en_passant_];
        en_passant_ = no_square;
        side_ = !side_;
    }

    CHESSRL_INLINE void find_checkers() {
        const Square square = king_square(side_);
        const Bitboard enemies = colors_[!side_];
        Bitboard found = (pawn_attacks(side_, square) & kinds_[pawn]) | (knight_attacks(square) & kinds_[knight]);
        found |= bishop_attacks(square, occupied()) & diagonal_sliders();
        found |= cold_rook_attacks(square, occupied()) & straight_sliders();
        checkers_ = found & enemies;
    }

    CHESSRL_INLINE void offer_en_passant(Square target) {
        for (const Square from : each(pawn_attacks(!side_, target) & pieces(side_, pawn))) {
            if (en_passant_is_safe(from, target)) en_passant_ = target;
        }
        key_ ^= zobrist.en_passant[en_passant_];
    }

    std::array<Bitboard, 6> kinds_{};
    std::array<Bitboard, 2> colors_{};
    std::array<Kind, 64> board_{};
    std::uint64_t key_ = 0;
    Bitboard checkers_ = 0;
    Bitboard castling_rooks_ = 0;
    std::int32_t halfmove_clock_ = 0;
    std::int32_t move_number_ = 1;
    Square en_passant_ = no_square;
    Color side_ = white;
    bool chess960_ = false;
};

/// A Chess960 start position by Scharnagl's number, from 0 to 959. Number 518 is the usual one.
Position chess960_start(int number);

/// The kings and one to four other pieces, of random kinds and colours on random squares. The game may be over.
Position random_ending(Random& random);

}  // namespace chessrl::chess
