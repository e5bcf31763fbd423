#pragma once

#include <string_view>

// The code with which an exported header counts and weighs the relations. Like the rest of that header, it needs
// nothing from this library.

namespace chessrl::exported_code {

constexpr std::string_view no_relations = R"(
inline std::int64_t weigh_relations(const Board& /*board*/, int /*mover*/) { return 0; }
)";

constexpr std::string_view chess_relations = R"(
// Relations are counts of what the pieces do to each other, 128 for each side. Each side is counted on a board that is
// turned so that its pawns move up.

enum Kind { pawn, knight, bishop, rook, queen, king };

inline constexpr Bitboard not_file_a = 0xFEFEFEFEFEFEFEFE;
inline constexpr Bitboard not_file_h = 0x7F7F7F7F7F7F7F7F;
inline constexpr Bitboard dark_squares = 0xAA55AA55AA55AA55;

constexpr Bitboard beside(Bitboard set) { return (set & not_file_a) >> 1 | (set & not_file_h) << 1; }

constexpr Bitboard upside_down(Bitboard set) {
    set = (set >> 8 & 0x00FF00FF00FF00FF) | (set & 0x00FF00FF00FF00FF) << 8;
    set = (set >> 16 & 0x0000FFFF0000FFFF) | (set & 0x0000FFFF0000FFFF) << 16;
    return set >> 32 | set << 32;
}

template <int Step>
constexpr Bitboard shifted(Bitboard set) {
    if constexpr (Step > 0) {
        return set << Step;
    } else {
        return set >> -Step;
    }
}

// The squares in one direction, up to and including the first that is not empty (Kogge and Stone's fill).
template <int Step>
constexpr Bitboard slide(Bitboard from, Bitboard empty = ~Bitboard{0}) {
    constexpr int sideways = (Step + 17) % 8 - 1;
    constexpr Bitboard arrivals = sideways > 0 ? not_file_a : sideways < 0 ? not_file_h : ~Bitboard{0};
    empty &= arrivals;
    from |= empty & shifted<Step>(from);
    empty &= shifted<Step>(empty);
    from |= empty & shifted<2 * Step>(from);
    empty &= shifted<2 * Step>(empty);
    from |= empty & shifted<4 * Step>(from);
    return shifted<Step>(from) & arrivals;
}

// What pieces of one kind attack together. Pawns are not among them.
inline Bitboard attacks_of(int kind, Bitboard from, Bitboard empty) {
    const Bitboard near = beside(from);
    if (kind == king) return near | (near | from) << 8 | (near | from) >> 8;
    if (kind == knight) {
        const Bitboard far = ((from & not_file_a) >> 1 & not_file_a) >> 1 | ((from & not_file_h) << 1 & not_file_h) << 1;
        return near << 16 | near >> 16 | far << 8 | far >> 8;
    }
    Bitboard targets = 0;
    if (kind != rook) targets |= slide<9>(from, empty) | slide<7>(from, empty) | slide<-7>(from, empty) | slide<-9>(from, empty);
    if (kind != bishop) targets |= slide<8>(from, empty) | slide<1>(from, empty) | slide<-1>(from, empty) | slide<-8>(from, empty);
    return targets;
}

inline int distance(int a, int b) {
    const int files = a % 8 > b % 8 ? a % 8 - b % 8 : b % 8 - a % 8;
    const int ranks = a / 8 > b / 8 ? a / 8 - b / 8 : b / 8 - a / 8;
    return files > ranks ? files : ranks;
}

// The squares of the colours that these pieces stand on.
inline Bitboard colours_of(Bitboard pieces) {
    return ((pieces & dark_squares) != 0 ? dark_squares : 0) | ((pieces & ~dark_squares) != 0 ? ~dark_squares : 0);
}

struct Army {
    Bitboard pieces[6];
    Bitboard attacks[6];
    Bitboard all;
    Bitboard attacked;

    // A side without a king is taken to have one on h8.
    Bitboard king_square;

    Army turned() const {
        Army army{{}, {}, upside_down(all), upside_down(attacked), upside_down(king_square)};
        for (int kind = pawn; kind <= king; ++kind) {
            army.pieces[kind] = upside_down(pieces[kind]);
            army.attacks[kind] = upside_down(attacks[kind]);
        }
        return army;
    }
};

inline Army army_of(const Board& board, int color) {
    Army army{};
    Bitboard empty = ~Bitboard{0};
    for (int kind = pawn; kind <= king; ++kind) {
        army.all |= army.pieces[kind] = board[color][kind];
        empty &= ~(board[0][kind] | board[1][kind]);
    }
    army.king_square = Bitboard{1} << lowest(army.pieces[king] | Bitboard{1} << 63);
    army.attacked = army.attacks[pawn] = color == 0 ? beside(army.pieces[pawn]) << 8 : beside(army.pieces[pawn]) >> 8;
    for (int kind = knight; kind <= king; ++kind)
        army.attacked |= army.attacks[kind] = attacks_of(kind, kind == king ? army.king_square : army.pieces[kind], empty);
    return army;
}

// Indices 0 to 25, 37 to 39 and 75 to 87: material, mobility, and the attack on the king.
inline void count_activity(const Army& us, const Army& them, int* counts) {
    const Bitboard empty = ~(us.all | them.all);
    const Bitboard room = ~(us.pieces[pawn] | us.pieces[king] | them.attacks[pawn]);
    const Bitboard safe = ~them.attacked & ~us.all;
    Bitboard zone = them.attacks[king] | them.king_square;
    zone |= zone >> 8;
    int force = 0;
    counts[0] = count(us.pieces[pawn]);
    for (int kind = knight; kind <= queen; ++kind) {
        counts[kind] = count(us.pieces[kind]);
        for (Bitboard left = us.pieces[kind]; left != 0; left &= left - 1) {
            const Bitboard moves = attacks_of(kind, left & ~(left - 1), empty) & room;
            const int free = count(moves & ~us.all);
            counts[4 + kind] += count(moves) - 4;
            if (kind != queen && free < 3) counts[74 + kind] += 3 - free;
            counts[77 + kind] += distance(lowest(left), lowest(them.king_square)) - 4;
            if (kind == knight || kind == rook) counts[82 + kind / 2] += distance(lowest(left), lowest(us.king_square)) - 3;
        }
        counts[83 + kind] = count(us.attacks[kind] & safe) - 4 * counts[kind];
        counts[8 + kind] = count(us.attacks[kind] & them.attacks[king]);
        counts[12 + kind] = count(us.attacks[kind] & attacks_of(kind, them.king_square, empty) & safe);
        if ((us.attacks[kind] & zone) != 0) force += kind == queen ? 2 : 1;
    }
    const Bitboard guarded = them.attacks[pawn] | them.attacks[knight] | them.attacks[bishop] | them.attacks[rook];
    const int weak = count(us.attacked & them.attacks[king] & ~guarded);
    if (us.pieces[queen] != 0) counts[17 + (weak < 4 ? weak : 4)] = 1;
    if (force >= 2) counts[20 + force] = 1;
    for (int kind = bishop; kind <= rook; ++kind) {
        const Bitboard through_one = attacks_of(kind, them.king_square, empty | attacks_of(kind, them.king_square, empty));
        counts[37] += count(through_one & (us.pieces[kind] | us.pieces[queen]));
    }
    counts[38] = count(us.attacked & them.attacked & ~them.attacks[pawn] & empty);
    counts[39] = count(us.attacks[king] & safe);
}

// Indices 26 to 36: attacks on pieces.
inline void count_threats(const Army& us, const Army& them, int* counts) {
    const Bitboard officers = them.all & ~them.pieces[pawn] & ~them.pieces[king];
    const Bitboard by_minors = us.attacks[knight] | us.attacks[bishop];
    const Bitboard pushed = us.pieces[pawn] << 8 & ~(us.all | them.all) & ~them.attacks[pawn];
    const Bitboard victims[] = {us.attacks[pawn] & officers,
                                us.attacks[pawn] & them.pieces[pawn],
                                beside(pushed) << 8 & officers,
                                by_minors & (them.pieces[rook] | them.pieces[queen]),
                                (us.attacks[knight] & them.pieces[bishop]) | (us.attacks[bishop] & them.pieces[knight]),
                                by_minors & them.pieces[pawn] & ~them.attacks[pawn],
                                us.attacks[rook] & them.pieces[queen],
                                us.attacks[rook] & them.all & ~them.attacks[pawn],
                                us.attacks[king] & them.all & ~them.attacked,
                                us.attacked & ~them.attacked & officers,
                                us.attacked & ~them.attacked & them.pieces[pawn]};
    for (int i = 0; i < 11; ++i) counts[26 + i] = count(victims[i]);
}

// Indices 40 to 74 and 115 to 127: passed pawns, pawn structure, the king's shelter, open files and minor pieces.
inline void count_structure(const Army& us, const Army& them, int* counts) {
    const Bitboard pawns = us.pieces[pawn] & 0x00FFFFFFFFFFFF00;
    const Bitboard before_ours = slide<8>(pawns);
    const Bitboard behind_ours = slide<-8>(pawns);
    const Bitboard before_theirs = slide<-8>(them.pieces[pawn]);
    const Bitboard passers = pawns & ~before_theirs & ~beside(before_theirs) & ~behind_ours;
    for (Bitboard passed = passers; passed != 0; passed &= passed - 1) {
        const int next = lowest(passed) + 8;
        int* own = counts + 40 + 4 * (next / 8 - 2);
        own[0] += 1;
        own[1] += ((us.all | them.all | them.attacked) >> next & 1) == 0 ? 1 : 0;
        own[2] += distance(lowest(us.king_square), next) - 3;
        own[3] += distance(lowest(them.king_square), next) - 3;
        counts[115] = next / 8 - 1;
        counts[116] += distance(lowest(them.king_square), next | 56) > 9 - next / 8 ? 1 : 0;
    }
    const Bitboard our_files = pawns | before_ours | behind_ours;
    const Bitboard their_files = them.pieces[pawn] | before_theirs | slide<8>(them.pieces[pawn]);
    const Bitboard flanks = us.king_square | beside(us.king_square);
    const Bitboard bishops = us.pieces[bishop];
    const Bitboard shades = colours_of(bishops);
    counts[64] = count(pawns & ~beside(our_files));
    counts[65] = count(pawns & before_ours);
    counts[66] = count(pawns & us.attacks[pawn]);
    counts[67] = count(pawns & beside(pawns));
    counts[68] = count(flanks & ~behind_ours);
    counts[69] = count(flanks << 8 & pawns);
    counts[70] = count(us.pieces[rook] & ~our_files);
    counts[71] = count(us.pieces[rook] & ~our_files & ~their_files);
    counts[72] = count(bishops) > 1 ? 1 : 0;
    counts[73] = count((us.pieces[knight] | bishops) & us.attacks[pawn] & ~beside(before_theirs));
    counts[74] = count(pawns & shades);

    constexpr Bitboard advanced = 0xFFFFFFFFFF000000;
    const Bitboard occupied = us.all | them.all;
    counts[117] = count(passers & advanced & ~slide<-8>(occupied | them.attacked));
    counts[118] = count((passers & advanced) << 8 & us.attacked);
    counts[119] = count(slide<-8>(passers) & us.pieces[rook]);
    counts[120] = count(slide<-8>(passers) & them.pieces[rook]);
    counts[121] = count(slide<8>(passers) & 0xFF00000000000000 & shades);
    counts[122] = pawns == 0 ? 1 : 0;
    counts[123] = count(pawns & ~(not_file_a & not_file_h));
    counts[124] = count(pawns & advanced & ~before_theirs);
    counts[125] = count(pawns << 8 & ~occupied & (us.attacked | ~them.attacked)) - 3;
    counts[126] = count((before_ours | beside(before_ours)) & them.pieces[king]);
    counts[127] = count(them.pieces[pawn] & shades);
}

// Indices 88 to 102: the squares that the pieces control, and what they leave unguarded.
inline void count_control(const Army& us, const Army& them, int* counts) {
    constexpr Bitboard far_half = 0xFFFFFFFF00000000;
    const Bitboard pawns = us.pieces[pawn] & 0x00FFFFFFFFFFFF00;
    Bitboard once = us.attacks[pawn] | us.attacks[king];
    Bitboard twice = us.attacks[pawn] & us.attacks[king];
    for (int kind = pawn; kind <= queen; ++kind) {
        counts[88 + kind] = count(us.attacks[kind] & far_half & ~them.attacks[pawn]) - 2;
        for (Bitboard left = kind == pawn ? 0 : us.pieces[kind]; left != 0; left &= left - 1) {
            const Bitboard targets = attacks_of(kind, left & ~(left - 1), ~(us.all | them.all));
            twice |= once & targets;
            once |= targets;
        }
    }
    counts[93] = count(us.attacked & far_half & ~them.attacked);
    counts[94] = count(twice) - 12;
    counts[95] = count(0x3C3C3C00 & slide<-8>(pawns) & ~pawns & ~them.attacks[pawn]) - 2;
    counts[96] = count(us.pieces[bishop] & ~colours_of(them.pieces[bishop]));
    counts[97] = count(us.all & ~us.pieces[pawn] & ~us.pieces[king] & ~us.attacked);
    counts[98] = count(us.pieces[pawn] & ~us.attacked);
    counts[99] = count(us.attacks[rook] & them.pieces[pawn]);
    counts[100] = count(us.attacks[queen] & them.pieces[pawn]);
    counts[101] = count(us.attacks[queen] & them.all & ~them.attacked);
    counts[102] = count(twice & them.all & ~them.attacks[pawn]);
}

// Indices 103 to 114: what is near the enemy king, and where the kings stand.
inline void count_kings(const Army& us, const Army& them, int* counts) {
    const Bitboard empty = ~(us.all | them.all);
    const Bitboard officers = them.all & ~them.pieces[pawn] & ~them.pieces[king];
    const Bitboard zone = attacks_of(king, them.attacks[king], empty) | them.attacks[king];
    const Bitboard lines = attacks_of(queen, them.king_square, empty);
    Bitboard checks = 0;
    for (int kind = knight; kind <= queen; ++kind) checks |= us.attacks[kind] & attacks_of(kind, them.king_square, empty);
    counts[103] = count(checks & ~us.all);
    counts[104] = count(lines & ~them.all) - 4;
    counts[105] = count(us.attacked & zone & ~them.attacks[pawn]) - 2;
    counts[106] = count(them.attacked & zone) - 12;
    counts[107] = count(officers & zone) - 1;
    counts[108] = count(lines & officers & us.attacked);

    const int own = lowest(us.king_square);
    const int target = lowest(them.king_square);
    const auto from_edge = [](int line) { return line < 4 ? line : 7 - line; };
    const auto size = [](int number) { return number < 0 ? -number : number; };
    counts[109] = own / 8;
    counts[110] = from_edge(own % 8) + from_edge(own / 8) - 2;
    counts[111] = distance(own, target) - 5;
    counts[112] = count(us.pieces[pawn] & zone);
    counts[113] = count(them.pieces[pawn] & zone) - 2;
    if ((us.pieces[bishop] & dark_squares) != 0) counts[114] += size(target % 8 + target / 8 - 7);
    if ((us.pieces[bishop] & ~dark_squares) != 0) counts[114] += size(target % 8 - target / 8);
}

inline void count_relations(const Army& us, const Army& them, int* counts) {
    count_activity(us, them, counts);
    count_threats(us, them, counts);
    count_structure(us, them, counts);
    count_control(us, them, counts);
    count_kings(us, them, counts);
}

inline std::int64_t weigh_relations(const Board& board, int mover) {
    const Army whites = army_of(board, 0);
    const Army blacks = army_of(board, 1);
    int counts[2][128] = {};
    count_relations(whites, blacks, counts[mover]);
    count_relations(blacks.turned(), whites.turned(), counts[1 - mover]);

    // A row holds the sums, and then the differences, of its weights for the viewer's and for the opponent's counts.
    std::int16_t inputs[2][128];
    for (int i = 0; i < 128; ++i) {
        inputs[0][i] = static_cast<std::int16_t>(counts[0][i] + counts[1][i]);
        inputs[1][i] = static_cast<std::int16_t>(counts[0][i] - counts[1][i]);
    }
    // The related units have a second set of weights for endings.
    const int first = count(whites.all | blacks.all) <= 6 ? related_units : 0;
    std::int32_t products[2 + related_units][2] = {};
    for (int row = 0; row < 2 + related_units; ++row) {
        const std::int16_t* weights = relation_rows + 256 * (row < 2 ? row : first + row);
        for (int half = 0; half < 2; ++half) {
            for (int i = 0; i < 128; ++i) products[row][half] += inputs[half][i] * weights[half * 128 + i];
        }
    }

    const int force = inputs[0][knight] + inputs[0][bishop] + 2 * inputs[0][rook] + 4 * inputs[0][queen];
    const std::int64_t phase = force < 24 ? force * 32 / 24 : 32;
    const std::int64_t tapered = (products[0][0] + products[0][1]) * phase + (products[1][0] + products[1][1]) * (32 - phase);
    std::int64_t deep = 0;
    for (int unit = 0; unit < related_units; ++unit) {
        for (int view = 0; view < 2; ++view) {
            const std::int32_t lead = view == 0 ? products[2 + unit][1] : -products[2 + unit][1];
            const std::int32_t sum = (products[2 + unit][0] + lead + related_weights[1 + first + unit]) >> (unit_bits - 11);
            const std::int64_t x = sum < 0 ? 0 : sum > 4096 ? 4096 : sum;
            deep += (x * x >> 12) * related_weights[1 + (2 + view) * related_units + unit];
        }
    }
    return (tapered * 51200 >> (linear_bits + 6)) + (deep >> 12);
}
)";

}  // namespace chessrl::exported_code
