// The relations of chess: 128 counts for each side of what its pieces do. A network learns what each is worth.
//
// The library compiles this text, and copies it into exported headers. So it is C++17, includes nothing, and takes its
// bitboards and attacks from the code before it. A `Both` holds a bitboard of White and one of Black. Black's is upside
// down, so each side's pawns move up, and one operation counts a relation for both.

/// The first index of each group of counts. docs/model-file.md defines them.
struct Relation {
    enum : std::uint8_t {
        pieces = 0,
        mobility = 5,
        king_attacks = 9,
        weak_squares = 17,
        king_attackers = 22,
        threats = 26,
        pins = 37,
        contested = 38,
        passers = 40,
        pawns = 64,
        minors = 72,
        // The finer relations.
        cramped = 75,
        near_enemy_king = 78,
        near_own_king = 82,
        safe_squares = 84,
        king_zone = 103,
        kings = 109,
        furthest_passer = 115,
        passers_paths = 117,
        count = 128,
    };
};

constexpr Color sides[]{white, black};

constexpr int lesser(int a, int b) { return a < b ? a : b; }
constexpr int greater(int a, int b) { return a < b ? b : a; }
constexpr int magnitude(int number) { return greater(number, -number); }

/// The moves that a king needs from each square to each other.
struct KingMoves {
    constexpr KingMoves() {
        for (int a = 0; a < 64; ++a) {
            for (int b = 0; b < 64; ++b)
                between[a][b] = static_cast<std::uint8_t>(greater(magnitude(a / 8 - b / 8), magnitude(a % 8 - b % 8)));
        }
    }

    std::uint8_t between[64][64]{};
};
constexpr KingMoves king_moves;

CHESSRL_INLINE Both ahead_of(Both squares) {
    squares <<= 8;
    squares |= squares << 8;
    squares |= squares << 16;
    return squares | squares << 32;
}

CHESSRL_INLINE Both behind(Both squares) {
    squares >>= 8;
    squares |= squares >> 8;
    squares |= squares >> 16;
    return squares | squares >> 32;
}

template <class Set>
CHESSRL_INLINE Set beside(Set squares) {
    return (squares & ~file_mask(0)) >> 1 | (squares & ~file_mask(7)) << 1;
}

/// These squares and all their neighbours.
CHESSRL_INLINE Both around(Both squares) {
    squares |= beside(squares);
    return squares | squares << 8 | squares >> 8;
}

/// One side's pieces and their attacks. `Set` is a `Bitboard`, or `Both` for the two sides at once.
template <class Set>
struct Army {
    Set pieces[6];
    Set attacks[6];
    Set all;
    Set attacked;
    /// By two pieces or more, where all the pawns count as one.
    Set attacked_twice;

    [[nodiscard]] CHESSRL_INLINE Set officers() const { return all & ~pieces[pawn] & ~pieces[king]; }
};

/// Each set of the result is `make` of that set in the given armies.
template <class Make, class... Armies>
CHESSRL_INLINE Army<Both> map_armies(Make make, const Armies&... armies) {
    Army<Both> made{{}, {}, make(armies.all...), make(armies.attacked...), make(armies.attacked_twice...)};
#pragma GCC unroll 6
    for (int kind = pawn; kind <= king; ++kind) {
        made.pieces[kind] = make(armies.pieces[kind]...);
        made.attacks[kind] = make(armies.attacks[kind]...);
    }
    return made;
}

class RelationCounter {
public:
    CHESSRL_INLINE RelationCounter(const PieceSets& sets, RelationCounts& counts)
        : sets_(sets), counts_(counts.of), occupied_(sets.colors[white] | sets.colors[black]) {}

    CHESSRL_INLINE void run() {
        // These are set only where they apply.
        clear(Relation::weak_squares, Relation::threats);
        clear(Relation::passers, Relation::pawns);
        clear(Relation::furthest_passer, Relation::passers_paths);
        const Army<Bitboard> whites = count_mobility<white>();
        const Army<Bitboard> blacks = count_mobility<black>();
        us_ = map_armies(both, whites, blacks);
        them_ = map_armies(opponents, us_);
        empty_ = ~(us_.all | them_.all);
        safe_ = ~them_.attacked & ~us_.all;
        count_king_attack();
        count_threats();
        count_control();
        count_pawn_structure();
    }

private:
    friend class PatternFinder;

    CHESSRL_INLINE void set(Color side, int index, int count) {
        counts_[index][side] = static_cast<std::int16_t>(count);
    }

    CHESSRL_INLINE void clear(int first, int last) {
#pragma GCC unroll 32
        for (int index = first; index < last; ++index) counts_[index][white] = counts_[index][black] = 0;
    }

    /// Sets the relation at `next_` to the number of these squares, less what is usual, and moves on to the next.
    CHESSRL_INLINE void tally(Both squares, int usual = 0) {
        set(white, next_, count_bits(squares[white]) - usual);
        set(black, next_++, count_bits(squares[black]) - usual);
    }

    /// The relations of single pieces, which are counted while the side's attacks are gathered.
    template <Color Us>
    CHESSRL_INLINE Army<Bitboard> count_mobility() {
        Army<Bitboard> us{{}, {}, sets_.colors[Us], 0, 0};
#pragma GCC unroll 6
        for (int kind = pawn; kind <= king; ++kind) us.pieces[kind] = us.all & sets_.kinds[kind];
        const auto pawn_attacks_of = [&](Color side) {
            const Bitboard flanks = beside(sets_.colors[side] & sets_.kinds[pawn]);
            return side == white ? flanks << 8 : flanks >> 8;
        };
        us.attacks[pawn] = pawn_attacks_of(Us);
        us.attacks[king] = king_attacks(kings_[Us]);
        us.attacked = us.attacks[pawn] | us.attacks[king];
        us.attacked_twice = us.attacks[pawn] & us.attacks[king];
        set(Us, Relation::pieces, count_bits(us.pieces[pawn]));

        const Bitboard room = ~(us.pieces[pawn] | us.pieces[king] | pawn_attacks_of(!Us));
        const Bitboard free_room = room & ~us.all;
#pragma GCC unroll 4
        for (int index = 0; index < 4; ++index) {
            const auto kind = static_cast<Kind>(knight + index);
            const int pieces = count_bits(us.pieces[kind]);
            int moves = -4 * pieces;
            int cramp = 3 * pieces;
            int from_their_king = -4 * pieces;
            int from_our_king = -3 * pieces;
            for (const Square square : each(us.pieces[kind])) {
                const Bitboard targets = attacks(kind, square, occupied_);
                us.attacks[kind] |= targets;
                us.attacked_twice |= us.attacked & targets;
                us.attacked |= targets;
                moves += count_bits(targets & room);
                cramp -= lesser(count_bits(targets & free_room), 3);
                from_their_king += king_moves.between[kings_[!Us]][square];
                from_our_king += king_moves.between[kings_[Us]][square];
            }
            set(Us, Relation::pieces + 1 + index, pieces);
            set(Us, Relation::mobility + index, moves);
            set(Us, Relation::near_enemy_king + index, from_their_king);
            if (kind != queen) set(Us, Relation::cramped + index, cramp);
            if (kind == knight || kind == rook) set(Us, Relation::near_own_king + index / 2, from_our_king);
        }
        count_kings<Us>(us);
        return us;
    }

    /// The pieces that aim at the enemy king, and where the kings stand.
    template <Color Us>
    CHESSRL_INLINE void count_kings(const Army<Bitboard>& us) {
        const Square own = kings_[Us];
        const Square target = kings_[!Us];
        const Bitboard aiming = (diagonals(target) & (us.pieces[bishop] | us.pieces[queen])) |
                                (straights(target) & (us.pieces[rook] | us.pieces[queen]));
        int pins = 0;
        for (const Square square : each(aiming)) pins += several(between(square, target) & occupied_) ? 0 : 1;
        set(Us, Relation::pins, pins);

        const auto from_edge = [](int line) { return lesser(line, 7 - line); };
        set(Us, Relation::kings, rank_of(relative(Us, own)));
        set(Us, Relation::kings + 1, from_edge(file_of(own)) + from_edge(rank_of(own)) - 2);
        set(Us, Relation::kings + 2, king_moves.between[own][target] - 5);
        // The further from the long diagonal of the other colour, the nearer to a corner that the bishop commands.
        const int on_dark = (us.pieces[bishop] & dark_squares) != 0 ? 1 : 0;
        const int on_light = (us.pieces[bishop] & ~dark_squares) != 0 ? 1 : 0;
        set(Us, Relation::kings + 5,
            on_dark * magnitude(file_of(target) + rank_of(target) - 7) +
                on_light * magnitude(file_of(target) - rank_of(target)));
        set(Us, Relation::minors, several(us.pieces[bishop]) ? 1 : 0);
    }

    CHESSRL_INLINE void count_king_attack() {
        const Both ring = them_.attacks[king];
        const Both jumps = both(knight_attacks(kings_[black]), knight_attacks(kings_[white]));
        const Both diagonal = both(bishop_attacks(kings_[black], occupied_), bishop_attacks(kings_[white], occupied_));
        const Both straight = both(rook_attacks(kings_[black], occupied_), rook_attacks(kings_[white], occupied_));
        const Both lines = diagonal | straight;
        const Both checks[]{us_.attacks[knight] & jumps, us_.attacks[bishop] & diagonal, us_.attacks[rook] & straight,
                            us_.attacks[queen] & lines};
        next_ = Relation::king_attacks;
#pragma GCC unroll 4
        for (int kind = knight; kind <= queen; ++kind) tally(us_.attacks[kind] & ring);
#pragma GCC unroll 4
        for (const Both squares : checks) tally(squares & safe_);

        const Both guarded = them_.attacks[pawn] | them_.attacks[knight] | them_.attacks[bishop] | them_.attacks[rook];
        const Both weak = us_.attacked & ring & ~guarded;
        const Both near = ring | both(bit(kings_[black]), bit(kings_[white]));
        const auto reaches = [&](Kind kind) { return if_any(us_.attacks[kind] & (near | near >> 8)) & 1; };
        const Both force = reaches(knight) + reaches(bishop) + reaches(rook) + 2 * reaches(queen);
#pragma GCC unroll 2
        for (const Color side : sides) {
            const auto attackers = static_cast<int>(force[side]);
            set(side, Relation::weak_squares + lesser(count_bits(weak[side]), 4), us_.pieces[queen][side] != 0 ? 1 : 0);
            set(side, Relation::king_attackers + greater(attackers - 2, 0), attackers >= 2 ? 1 : 0);
        }

        const Both zone = around(ring);
        next_ = Relation::king_zone;
        tally((checks[0] | checks[1] | checks[2] | checks[3]) & ~us_.all);
        tally(lines & ~them_.all, 4);
        tally(us_.attacked & zone & ~them_.attacks[pawn], 2);
        tally(them_.attacked & zone, 12);
        tally(them_.officers() & zone, 1);
        tally(lines & them_.officers() & us_.attacked);
        next_ = Relation::kings + 3;
        tally(us_.pieces[pawn] & zone);
        tally(them_.pieces[pawn] & zone, 2);
    }

    CHESSRL_INLINE void count_threats() {
        const Both by_minors = us_.attacks[knight] | us_.attacks[bishop];
        const Both pushed = us_.pieces[pawn] << 8 & empty_ & ~them_.attacks[pawn];
        next_ = Relation::threats;
        tally(us_.attacks[pawn] & them_.officers());
        tally(us_.attacks[pawn] & them_.pieces[pawn]);
        tally(beside(pushed) << 8 & them_.officers());
        tally(by_minors & (them_.pieces[rook] | them_.pieces[queen]));
        tally((us_.attacks[knight] & them_.pieces[bishop]) | (us_.attacks[bishop] & them_.pieces[knight]));
        tally(by_minors & them_.pieces[pawn] & ~them_.attacks[pawn]);
        tally(us_.attacks[rook] & them_.pieces[queen]);
        tally(us_.attacks[rook] & them_.all & ~them_.attacks[pawn]);
        tally(us_.attacks[king] & them_.all & ~them_.attacked);
        tally(us_.attacked & ~them_.attacked & them_.officers());
        tally(us_.attacked & ~them_.attacked & them_.pieces[pawn]);
        next_ = Relation::contested;
        tally(us_.attacked & them_.attacked & ~them_.attacks[pawn] & empty_);
        tally(us_.attacks[king] & safe_);
    }

    /// Where the pieces can go, and what they leave unguarded.
    CHESSRL_INLINE void count_control() {
        constexpr Bitboard far_half = 0xFFFFFFFF00000000;
        constexpr Bitboard own_centre = 0x000000003C3C3C00;
#pragma GCC unroll 4
        for (int kind = knight; kind <= queen; ++kind) {
            const Both squares = us_.attacks[kind] & safe_;
#pragma GCC unroll 2
            for (const Color side : sides)
                set(side, Relation::safe_squares + kind - knight,
                    count_bits(squares[side]) - 4 * counts_[Relation::pieces + kind][side]);
        }
        next_ = Relation::safe_squares + 4;
#pragma GCC unroll 5
        for (int kind = pawn; kind <= queen; ++kind) tally(us_.attacks[kind] & far_half & ~them_.attacks[pawn], 2);
        tally(us_.attacked & far_half & ~them_.attacked);
        tally(us_.attacked_twice, 12);
        tally(own_centre & behind(pawns()) & ~pawns() & ~them_.attacks[pawn], 2);
        tally(us_.pieces[bishop] & ~opponents(bishop_colours()));
        tally(us_.officers() & ~us_.attacked);
        tally(us_.pieces[pawn] & ~us_.attacked);
        tally(us_.attacks[rook] & them_.pieces[pawn]);
        tally(us_.attacks[queen] & them_.pieces[pawn]);
        tally(us_.attacks[queen] & them_.all & ~them_.attacked);
        tally(us_.attacked_twice & them_.all & ~them_.attacks[pawn]);
    }

    CHESSRL_INLINE void count_pawn_structure() {
        constexpr Bitboard last_rank = 0xFF00000000000000;
        constexpr Bitboard advanced = 0xFFFFFFFFFF000000;
        const Both before_ours = ahead_of(pawns());
        const Both before_theirs = behind(them_.pieces[pawn]);
        const Both our_files = pawns() | before_ours | behind(pawns());
        const Both their_files = them_.pieces[pawn] | before_theirs | ahead_of(them_.pieces[pawn]);
        const Both own_king = both(bit(kings_[white]), bit(kings_[black]));
        const Both flanks = own_king | beside(own_king);
        next_ = Relation::pawns;
        tally(pawns() & ~beside(our_files));
        tally(pawns() & before_ours);
        tally(pawns() & us_.attacks[pawn]);
        tally(pawns() & beside(pawns()));
        tally(flanks & ~behind(pawns()));
        tally(flanks << 8 & pawns());
        tally(us_.pieces[rook] & ~our_files);
        tally(us_.pieces[rook] & ~our_files & ~their_files);
        next_ = Relation::minors + 1;
        tally((us_.pieces[knight] | us_.pieces[bishop]) & us_.attacks[pawn] & ~beside(before_theirs));
        tally(pawns() & bishop_colours());

        const Both passers = pawns() & ~before_theirs & ~beside(before_theirs) & ~behind(pawns());
        const Both obstacles = ~empty_ | them_.attacked;
        count_passers(white, passers[white], obstacles[white]);
        count_passers(black, passers[black], obstacles[black]);
        next_ = Relation::passers_paths;
        tally(passers & advanced & ~behind(obstacles));
        tally((passers & advanced) << 8 & us_.attacked);
        tally(behind(passers) & us_.pieces[rook]);
        tally(behind(passers) & them_.pieces[rook]);
        tally(ahead_of(passers) & last_rank & bishop_colours());
        tally(~if_any(pawns()) & 1);
        tally(pawns() & (file_mask(0) | file_mask(7)));
        tally(pawns() & advanced & ~before_theirs);
        tally(pawns() << 8 & empty_ & (us_.attacked | ~them_.attacked), 3);
        tally((before_ours | beside(before_ours)) & them_.pieces[king]);
        tally(them_.pieces[pawn] & bishop_colours());
    }

    /// The squares are as `side` sees them.
    CHESSRL_INLINE void count_passers(Color side, Bitboard passers, Bitboard obstacles) {
        const auto add = [&](int index, int count) { set(side, index, counts_[index][side] + count); };
        const auto& from_ours = king_moves.between[relative(side, kings_[side])];
        const auto& from_theirs = king_moves.between[relative(side, kings_[!side])];
        for (const Square square : each(passers)) {
            const int rank = rank_of(square);
            const int first = Relation::passers + 4 * (rank - 1);
            add(first, 1);
            add(first + 1, static_cast<int>(~obstacles >> (square + 8) & 1));
            add(first + 2, from_ours[square + 8] - 3);
            add(first + 3, from_theirs[square + 8] - 3);
            set(side, Relation::furthest_passer, rank);
            add(Relation::furthest_passer + 1, from_theirs[square | 56] > 8 - rank ? 1 : 0);
        }
    }

    /// A board that a caller has built may have pawns on the end ranks, and those are left out.
    [[nodiscard]] CHESSRL_INLINE Both pawns() const { return us_.pieces[pawn] & 0x00FFFFFFFFFFFF00; }

    /// The squares of the colours that the side's bishops stand on.
    [[nodiscard]] CHESSRL_INLINE Both bishop_colours() const {
        return (if_any(us_.pieces[bishop] & dark_squares) & dark_squares) |
               (if_any(us_.pieces[bishop] & ~dark_squares) & ~dark_squares);
    }

    const PieceSets sets_;
    decltype(RelationCounts::of)& counts_;
    Bitboard occupied_;
    Square kings_[2]{lowest((sets_.colors[white] & sets_.kinds[king]) | Bitboard{1} << 63),
                     lowest((sets_.colors[black] & sets_.kinds[king]) | Bitboard{1} << 63)};
    Army<Both> us_{};
    Army<Both> them_{};
    Both empty_{};
    /// The squares that the enemy does not attack, and on which the side has no piece.
    Both safe_{};
    int next_ = 0;
};
