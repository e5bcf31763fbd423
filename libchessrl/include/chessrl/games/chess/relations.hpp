#pragma once

#include <chessrl/games/chess/attacks.hpp>

#include <algorithm>
#include <cstdlib>

// What the pieces do to each other. These are only counts: a network learns what each is worth.

namespace chessrl::chess {

/// The first index of each group of counts. docs/model-file.md defines them.
struct Relation {
    enum : std::uint8_t {
        pieces = 0,
        mobility = 5,
        king_attacks = 9,
        safe_checks = 13,
        weak_squares = 17,
        king_attackers = 22,
        threats = 26,
        pins = 37,
        contested = 38,
        king_room = 39,
        passers = 40,
        pawns = 64,
        shelter = 68,
        rook_files = 70,
        minors = 72,
        count = 75,
    };
};

namespace detail {

template <Color Side>
CHESSRL_INLINE Bitboard ahead_of(Bitboard squares) {
    squares = shift(squares, forward(Side));
    squares |= shift(squares, forward(Side));
    squares |= shift(squares, 2 * forward(Side));
    return squares | shift(squares, 4 * forward(Side));
}

CHESSRL_INLINE Bitboard beside(Bitboard squares) {
    return (squares & ~file_mask(0)) >> 1 | (squares & ~file_mask(7)) << 1;
}

CHESSRL_INLINE int distance(Square a, Square b) {
    return std::max(std::abs(file_of(a) - file_of(b)), std::abs(rank_of(a) - rank_of(b)));
}

/// One side's pieces, and what each kind of them attacks.
template <Color Side>
struct Army {
    CHESSRL_INLINE explicit Army(const PieceSets& sets)
        : sets(sets), all(sets.colors[Side]), king_square(lowest(of(king) | Bitboard{1} << 63)) {
        attacks[pawn] = shift(beside(of(pawn)), forward(Side));
        attacks[king] = king_attacks(king_square);
    }

    [[nodiscard]] CHESSRL_INLINE Bitboard of(Kind kind) const { return all & sets.kinds[kind]; }
    [[nodiscard]] CHESSRL_INLINE Bitboard occupied() const { return sets.colors[white] | sets.colors[black]; }

    const PieceSets& sets;
    Bitboard all;
    Square king_square;
    std::array<Bitboard, 6> attacks{};
    Bitboard attacked = 0;
};

/// Also completes our attacks, which the other counts need of both sides.
template <Color Us>
CHESSRL_INLINE void count_mobility(Army<Us>& us, const Army<!Us>& them, auto&& add) {
    const Bitboard room = ~(us.of(pawn) | us.of(king) | them.attacks[pawn]);
    us.attacked = us.attacks[pawn] | us.attacks[king];
    add(Relation::pieces, count_bits(us.of(pawn)));
#pragma GCC unroll 4
    for (int index = 0; index < 4; ++index) {
        const auto kind = static_cast<Kind>(knight + index);
        int moves = 0;
        for (const Square square : each(us.of(kind))) {
            const Bitboard targets = attacks(kind, square, us.occupied());
            us.attacks[kind] |= targets;
            moves += count_bits(targets & room) - 4;
        }
        us.attacked |= us.attacks[kind];
        add(Relation::pieces + 1 + index, count_bits(us.of(kind)));
        add(Relation::mobility + index, moves);
        add(Relation::king_attacks + index, count_bits(us.attacks[kind] & them.attacks[king]));
    }
}

template <Color Us>
CHESSRL_INLINE void count_king_attack(const Army<Us>& us, const Army<!Us>& them, auto&& add) {
    const Square target = them.king_square;
    const Bitboard safe = ~them.attacked & ~us.all;
    const Bitboard diagonal = bishop_attacks(target, us.occupied()) & safe;
    const Bitboard straight = rook_attacks(target, us.occupied()) & safe;
    add(Relation::safe_checks, count_bits(us.attacks[knight] & knight_attacks(target) & safe));
    add(Relation::safe_checks + 1, count_bits(us.attacks[bishop] & diagonal));
    add(Relation::safe_checks + 2, count_bits(us.attacks[rook] & straight));
    add(Relation::safe_checks + 3, count_bits(us.attacks[queen] & (diagonal | straight)));

    const Bitboard guarded = them.attacks[pawn] | them.attacks[knight] | them.attacks[bishop] | them.attacks[rook];
    const int weak = count_bits(us.attacked & them.attacks[king] & ~guarded);
    add(Relation::weak_squares + std::min(weak, 4), us.of(queen) != 0);

    Bitboard zone = them.attacks[king] | bit(target);
    zone |= shift(zone, forward(!Us));
    const auto reaches = [&](Kind kind) { return static_cast<int>((us.attacks[kind] & zone) != 0); };
    const int force = reaches(knight) + reaches(bishop) + reaches(rook) + 2 * reaches(queen);
    add(Relation::king_attackers + std::max(force - 2, 0), force >= 2);

    int pins = 0;
    const Bitboard aiming =
        (diagonals(target) & (us.of(bishop) | us.of(queen))) | (straights(target) & (us.of(rook) | us.of(queen)));
    for (const Square square : each(aiming)) pins += several(between(square, target) & us.occupied()) ? 0 : 1;
    add(Relation::pins, pins);
    add(Relation::king_room, count_bits(us.attacks[king] & safe));
}

template <Color Us>
CHESSRL_INLINE void count_threats(const Army<Us>& us, const Army<!Us>& them, auto&& add) {
    const Bitboard officers = them.all & ~them.of(pawn) & ~them.of(king);
    const Bitboard by_minors = us.attacks[knight] | us.attacks[bishop];
    const Bitboard pushed = shift(us.of(pawn), forward(Us)) & ~us.occupied() & ~them.attacks[pawn];
    int index = Relation::threats;
    const auto next = [&](Bitboard victims) { add(index++, count_bits(victims)); };
    next(us.attacks[pawn] & officers);
    next(us.attacks[pawn] & them.of(pawn));
    next(shift(beside(pushed), forward(Us)) & officers);
    next(by_minors & (them.of(rook) | them.of(queen)));
    next((us.attacks[knight] & them.of(bishop)) | (us.attacks[bishop] & them.of(knight)));
    next(by_minors & them.of(pawn) & ~them.attacks[pawn]);
    next(us.attacks[rook] & them.of(queen));
    next(us.attacks[rook] & them.all & ~them.attacks[pawn]);
    next(us.attacks[king] & them.all & ~them.attacked);
    next(us.attacked & ~them.attacked & officers);
    next(us.attacked & ~them.attacked & them.of(pawn));
    add(Relation::contested, count_bits(us.attacked & them.attacked & ~them.attacks[pawn] & ~us.occupied()));
}

template <Color Us>
CHESSRL_INLINE void count_structure(const Army<Us>& us, const Army<!Us>& them, auto&& add) {
    constexpr Bitboard dark = 0xAA55AA55AA55AA55;
    const Bitboard pawns = us.of(pawn) & ~rank_mask(Us, 0) & ~rank_mask(Us, 7);
    const Bitboard before_ours = ahead_of<Us>(pawns);
    const Bitboard behind_ours = ahead_of<!Us>(pawns);
    const Bitboard before_theirs = ahead_of<!Us>(them.of(pawn));
    for (const Square square : each(pawns & ~before_theirs & ~beside(before_theirs) & ~behind_ours)) {
        const int first = Relation::passers + 4 * (rank_of(relative(Us, square)) - 1);
        const Square next = offset(square, forward(Us));
        add(first, 1);
        add(first + 1, (bit(next) & (us.occupied() | them.attacked)) == 0);
        add(first + 2, distance(us.king_square, next) - 3);
        add(first + 3, distance(them.king_square, next) - 3);
    }
    const Bitboard our_files = pawns | before_ours | behind_ours;
    const Bitboard their_files = them.of(pawn) | before_theirs | ahead_of<Us>(them.of(pawn));
    add(Relation::pawns, count_bits(pawns & ~beside(our_files)));
    add(Relation::pawns + 1, count_bits(pawns & before_ours));
    add(Relation::pawns + 2, count_bits(pawns & us.attacks[pawn]));
    add(Relation::pawns + 3, count_bits(pawns & beside(pawns)));

    const Bitboard flanks = bit(us.king_square) | beside(bit(us.king_square));
    add(Relation::shelter, count_bits(flanks & ~behind_ours));
    add(Relation::shelter + 1, count_bits(shift(flanks, forward(Us)) & pawns));
    add(Relation::rook_files, count_bits(us.of(rook) & ~our_files));
    add(Relation::rook_files + 1, count_bits(us.of(rook) & ~our_files & ~their_files));

    const Bitboard bishops = us.of(bishop);
    const Bitboard shades = ((bishops & dark) != 0 ? dark : 0) | ((bishops & ~dark) != 0 ? ~dark : 0);
    add(Relation::minors, several(bishops));
    add(Relation::minors + 1, count_bits((us.of(knight) | bishops) & us.attacks[pawn] & ~beside(before_theirs)));
    add(Relation::minors + 2, count_bits(pawns & shades));
}

/// The counts that need the attacks of both sides.
template <Color Us>
CHESSRL_INLINE void count_rest(const Army<Us>& us, const Army<!Us>& them, auto&& add) {
    count_king_attack(us, them, add);
    count_threats(us, them, add);
    count_structure(us, them, add);
}

}  // namespace detail

/// Calls `visit(color, index, count)`. A side without a king is taken to have one on h8.
CHESSRL_INLINE void for_each_relation(const PieceSets& pieces, auto&& visit) {
    detail::Army<white> whites(pieces);
    detail::Army<black> blacks(pieces);
    const auto of = [&](Color color) { return [&visit, color](int index, int count) { visit(color, index, count); }; };
    detail::count_mobility(whites, blacks, of(white));
    detail::count_mobility(blacks, whites, of(black));
    detail::count_rest(whites, blacks, of(white));
    detail::count_rest(blacks, whites, of(black));
}

}  // namespace chessrl::chess
