#pragma once

#include <chessrl/games/chess/detail/position.hpp>

namespace chessrl::chess {

/// Noisy moves are captures and promotions.
enum class Moves : std::uint8_t { all, noisy, quiet };

namespace detail {

inline constexpr std::array promotion_order{queen, knight, rook, bishop};

/// The generator finds sets of moves and hands them to a sink, which lists them or only counts them.
struct ListSink {
    Move* end;

    CHESSRL_INLINE void one(Move move) { *end++ = move; }
    CHESSRL_INLINE void piece(Square from, Bitboard targets) {
        for (const Square to : each(targets)) one(Move(from, to));
    }
    CHESSRL_INLINE void pawns(Bitboard targets, int step) {
        for (const Square to : each(targets)) one(Move(offset(to, -step), to));
    }
    CHESSRL_INLINE void promotions(Bitboard targets, int step) {
        for (const Square to : each(targets)) {
            for (const Kind kind : promotion_order) one(Move(offset(to, -step), to, kind));
        }
    }
};

struct CountSink {
    std::size_t count = 0;

    CHESSRL_INLINE void one(Move /*move*/) { ++count; }
    CHESSRL_INLINE void piece(Square /*from*/, Bitboard targets) { count += count_bits(targets); }
    CHESSRL_INLINE void pawns(Bitboard targets, int /*step*/) { count += count_bits(targets); }
    CHESSRL_INLINE void promotions(Bitboard targets, int /*step*/) {
        count += 4 * static_cast<std::size_t>(count_bits(targets));
    }
};

/// Generates only legal moves, from the checks and pins on the king. No move is made to test it.
template <Color Us, Moves Which, class Sink>
class Generator {
public:
    CHESSRL_INLINE Generator(const Position& position, Sink& sink)
        : position_(position), sink_(sink), king_(position.king_square(Us)), occupied_(position.occupied()) {}

    CHESSRL_INLINE void run() {
        const Bitboard enemies = position_.pieces(!Us);
        const Bitboard wanted = (noisy ? enemies : 0) | (quiet ? ~occupied_ : 0);
        king_moves(wanted);

        const Bitboard checkers = position_.checkers();
        if (several(checkers)) return;
        const Bitboard allowed = checkers != 0 ? checkers | between(king_, lowest(checkers)) : ~Bitboard{0};
        const Bitboard diagonal_pins = pin_rays(diagonals(king_) & position_.diagonal_sliders() & enemies);
        const Bitboard straight_pins = pin_rays(straights(king_) & position_.straight_sliders() & enemies);
        pawn_moves(allowed, diagonal_pins, straight_pins);
        piece_moves(wanted & allowed, diagonal_pins, straight_pins);
    }

private:
    static constexpr bool noisy = Which != Moves::quiet;
    static constexpr bool quiet = Which != Moves::noisy;
    static constexpr int up = forward(Us);

    /// The rays, each with its slider, on which exactly one piece shields the king. Two rays of one family never lead
    /// a piece from one onto the other, so their union tells where a pinned piece may go.
    [[nodiscard]] CHESSRL_INLINE Bitboard pin_rays(Bitboard sliders) const {
        Bitboard rays = 0;
        for (const Square slider : each(sliders)) {
            const Bitboard ray = between(king_, slider);
            if (count_bits(ray & occupied_) == 1) rays |= ray | bit(slider);
        }
        return rays;
    }

    /// The squares that the enemy attacks, also through our king.
    [[nodiscard]] CHESSRL_INLINE Bitboard danger() const {
        const Bitboard enemies = position_.pieces(!Us);
        const Bitboard blockers = occupied_ ^ bit(king_);
        const Bitboard pawns = position_.pieces(!Us, pawn);
        Bitboard squares =
            west_attacks(!Us, pawns) | east_attacks(!Us, pawns) | king_attacks(position_.king_square(!Us));
        for (const Square from : each(position_.pieces(!Us, knight))) squares |= knight_attacks(from);
        for (const Square from : each(position_.diagonal_sliders() & enemies))
            squares |= bishop_attacks(from, blockers);
        for (const Square from : each(position_.straight_sliders() & enemies)) squares |= rook_attacks(from, blockers);
        return squares;
    }

    CHESSRL_INLINE void king_moves(Bitboard wanted) {
        const Bitboard targets = king_attacks(king_) & wanted;
        // A king with no free neighbour can castle only in Chess960, with a rook that stands beside it.
        const Bitboard rooks = quiet && position_.checkers() == 0 ? position_.castling_rooks() & rank_mask(Us, 0) : 0;
        if ((targets | (rooks & king_attacks(king_))) == 0) return;
        const Bitboard attacked = danger();
        sink_.piece(king_, targets & ~attacked);
        for (const Square rook_square : each(rooks)) castle(Move(king_, rook_square, Move::castling), attacked);
    }

    CHESSRL_INLINE void castle(Move move, Bitboard attacked) {
        const Bitboard king_path = between(king_, move.castled_king()) | bit(move.castled_king());
        const Bitboard rook_path = between(move.to(), move.castled_rook()) | bit(move.castled_rook());
        const Bitboard others = occupied_ ^ bit(king_) ^ bit(move.to());
        if ((((king_path | rook_path) & others) | (king_path & attacked)) != 0) return;
        // In Chess960 the rook may have shielded the king's new square along the rank.
        if ((rook_attacks(move.castled_king(), others) & position_.straight_sliders() & position_.pieces(!Us)) != 0)
            return;
        sink_.one(move);
    }

    CHESSRL_INLINE void pawn_moves(Bitboard allowed, Bitboard diagonal_pins, Bitboard straight_pins) {
        constexpr Bitboard last_rank = rank_mask(Us, 7);
        const Bitboard pawns = position_.pieces(Us, pawn);
        const Bitboard free = pawns & ~(diagonal_pins | straight_pins);

        const Bitboard pushed = (shift(free, up) | (shift(pawns & straight_pins, up) & straight_pins)) & ~occupied_;
        if constexpr (quiet) {
            sink_.pawns(pushed & allowed & ~last_rank, up);
            sink_.pawns(shift(pushed & rank_mask(Us, 2), up) & ~occupied_ & allowed, 2 * up);
        }
        if constexpr (noisy) {
            const Bitboard victims = position_.pieces(!Us) & allowed;
            const Bitboard pinned = pawns & diagonal_pins;
            const Bitboard west = (west_attacks(Us, free) | (west_attacks(Us, pinned) & diagonal_pins)) & victims;
            const Bitboard east = (east_attacks(Us, free) | (east_attacks(Us, pinned) & diagonal_pins)) & victims;
            sink_.pawns(west & ~last_rank, up - 1);
            sink_.pawns(east & ~last_rank, up + 1);
            if ((pawns & rank_mask(Us, 6)) != 0) {
                sink_.promotions(west & last_rank, up - 1);
                sink_.promotions(east & last_rank, up + 1);
                sink_.promotions(pushed & allowed & last_rank, up);
            }
            if (const Square target = position_.en_passant(); target != no_square) {
                for (const Square from : each(pawn_attacks(!Us, target) & pawns)) {
                    if (position_.en_passant_is_safe(from, target)) sink_.one(Move(from, target, Move::en_passant));
                }
            }
        }
    }

    CHESSRL_INLINE void piece_moves(Bitboard targets, Bitboard diagonal_pins, Bitboard straight_pins) {
        const Bitboard ours = position_.pieces(Us);
        for (const Square from : each(position_.pieces(Us, knight) & ~(diagonal_pins | straight_pins))) {
            sink_.piece(from, knight_attacks(from) & targets);
        }
        for (const Square from : each(position_.diagonal_sliders() & ours & ~straight_pins)) {
            const Bitboard reach = (diagonal_pins & bit(from)) != 0 ? targets & diagonal_pins : targets;
            sink_.piece(from, bishop_attacks(from, occupied_) & reach);
        }
        for (const Square from : each(position_.straight_sliders() & ours & ~diagonal_pins)) {
            const Bitboard reach = (straight_pins & bit(from)) != 0 ? targets & straight_pins : targets;
            sink_.piece(from, rook_attacks(from, occupied_) & reach);
        }
    }

    const Position& position_;
    Sink& sink_;
    Square king_;
    Bitboard occupied_;
};

template <Moves Which, class Sink>
CHESSRL_INLINE void generate(const Position& position, Sink& sink) {
    if (position.side_to_move() == white) {
        Generator<white, Which, Sink>(position, sink).run();
    } else {
        Generator<black, Which, Sink>(position, sink).run();
    }
}

}  // namespace detail

/// Appends legal moves to `moves`.
template <Moves Which = Moves::all>
CHESSRL_INLINE void legal_moves(const Position& position, MoveList& moves) {
    detail::ListSink sink{moves.end()};
    detail::generate<Which>(position, sink);
    moves.set_end(sink.end);
}

CHESSRL_INLINE std::size_t count_legal_moves(const Position& position) {
    detail::CountSink sink;
    detail::generate<Moves::all>(position, sink);
    return sink.count;
}

/// Tests a move by looking for it among all the legal ones.
bool is_generated(const Position& position, Move move);

/// Whether any sixteen bits are a legal move here. Plain moves are tested without generating the others.
CHESSRL_INLINE bool is_legal(const Position& position, Move move) {
    if (move.flag() != Move::plain) return is_generated(position, move);
    const Color us = position.side_to_move();
    const Square from = move.from();
    const Bitboard to = bit(move.to());
    if ((position.pieces(us) & bit(from)) == 0 || (position.pieces(us) & to) != 0) return false;

    const Kind kind = position.kind_at(from);
    const Bitboard occupied = position.occupied();
    Bitboard reach = 0;
    if (kind == pawn) {
        reach = shift(bit(from), forward(us)) & ~occupied;
        reach |= (shift(reach & rank_mask(us, 2), forward(us)) & ~occupied) | (pawn_attacks(us, from) & occupied);
        reach &= ~rank_mask(us, 7);
    } else {
        reach = attacks(kind, from, occupied);
    }
    const Square king_after = kind == king ? move.to() : position.king_square(us);
    return (reach & to) != 0 &&
           (position.attackers(king_after, (occupied ^ bit(from)) | to) & position.pieces(!us) & ~to) == 0;
}

}  // namespace chessrl::chess
