#pragma once

#include <string_view>

// The code with which an exported header counts and weighs the relations. The counting itself is the library's own
// text, games/chess/relation_counter.hpp and pattern_finder.hpp. What stands before it here gives it bitboards that
// need no tables.

namespace chessrl::exported_code {

constexpr std::string_view no_relations = R"(
inline std::int64_t weigh_relations(const Board& /*board*/, int /*count*/, int /*mover*/, std::int16_t* /*squares*/) { return 0; }
)";

constexpr std::string_view relation_types = R"(
}  // namespace detail

struct PieceSets {
    std::uint64_t kinds[8];
    std::uint64_t colors[2];
};

struct RelationCounts {
    std::int16_t of[128][2];
    int phase;
    bool lists_patterns;
    int mover;
    std::uint16_t patterns[160];
    int patterns_found;
};
)";

constexpr std::string_view own_relation_counter = R"(
// Your program defines this, with the body of the game's own `count_relations`. If the game has a `phase`, it also sets
// `counts.phase` to that.
void count_relations(const PieceSets& pieces, RelationCounts& counts);

namespace detail {
)";

constexpr std::string_view before_relation_counter = R"(
namespace detail {

#pragma push_macro("CHESSRL_INLINE")
#undef CHESSRL_INLINE
#define CHESSRL_INLINE inline

using Square = int;
enum Color { white, black };
enum Kind { pawn, knight, bishop, rook, queen, king };

inline constexpr Bitboard not_file_a = 0xFEFEFEFEFEFEFEFE;
inline constexpr Bitboard not_file_h = 0x7F7F7F7F7F7F7F7F;
inline constexpr Bitboard dark_squares = 0xAA55AA55AA55AA55;

constexpr Color operator!(Color color) { return color == white ? black : white; }
constexpr int file_of(Square square) { return square % 8; }
constexpr int rank_of(Square square) { return square / 8; }
constexpr Square relative(Color color, Square square) { return color == white ? square : square ^ 56; }
constexpr Bitboard bit(Square square) { return Bitboard{1} << square; }
constexpr Bitboard file_mask(int file) { return ~not_file_a << file; }
constexpr bool several(Bitboard set) { return (set & (set - 1)) != 0; }

// The squares of a set, for a range-based loop.
struct Squares {
    Bitboard set;

    Squares begin() const { return *this; }
    Squares end() const { return {0}; }
    bool operator!=(Squares other) const { return set != other.set; }
    Square operator*() const { return lowest(set); }
    void operator++() { set &= set - 1; }
};
inline Squares each(Bitboard set) { return {set}; }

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
constexpr Bitboard slide(Bitboard from, Bitboard empty) {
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

inline Bitboard king_attacks(Square square) {
    const Bitboard near = (bit(square) & not_file_a) >> 1 | (bit(square) & not_file_h) << 1;
    return near | (near | bit(square)) << 8 | (near | bit(square)) >> 8;
}

inline Bitboard knight_attacks(Square square) {
    const Bitboard west = (bit(square) & not_file_a) >> 1;
    const Bitboard east = (bit(square) & not_file_h) << 1;
    const Bitboard further = (west & not_file_a) >> 1 | (east & not_file_h) << 1;
    return (west | east) << 16 | (west | east) >> 16 | further << 8 | further >> 8;
}

inline Bitboard bishop_attacks(Square square, Bitboard occupied) {
    const Bitboard from = bit(square);
    return slide<9>(from, ~occupied) | slide<7>(from, ~occupied) | slide<-7>(from, ~occupied) | slide<-9>(from, ~occupied);
}

inline Bitboard rook_attacks(Square square, Bitboard occupied) {
    const Bitboard from = bit(square);
    return slide<8>(from, ~occupied) | slide<1>(from, ~occupied) | slide<-1>(from, ~occupied) | slide<-8>(from, ~occupied);
}

// For a knight, a bishop, a rook or a queen.
inline Bitboard attacks(Kind kind, Square square, Bitboard occupied) {
    if (kind == knight) return knight_attacks(square);
    return (kind != rook ? bishop_attacks(square, occupied) : 0) | (kind != bishop ? rook_attacks(square, occupied) : 0);
}

inline Bitboard diagonals(Square square) { return bishop_attacks(square, 0); }
inline Bitboard straights(Square square) { return rook_attacks(square, 0); }

// The squares strictly between two that share a line.
inline Bitboard between(Square a, Square b) {
    const Kind slider = file_of(a) == file_of(b) || rank_of(a) == rank_of(b) ? rook : bishop;
    return attacks(slider, a, bit(b)) & attacks(slider, b, bit(a));
}

struct Both {
    Bitboard lanes[2];

    Both(Bitboard same = 0) : lanes{same, same} {}
    Both(Bitboard first, Bitboard second) : lanes{first, second} {}
    Bitboard operator[](int side) const { return lanes[side]; }
    Both operator~() const { return {~lanes[0], ~lanes[1]}; }
    Both operator<<(int bits) const { return {lanes[0] << bits, lanes[1] << bits}; }
    Both operator>>(int bits) const { return {lanes[0] >> bits, lanes[1] >> bits}; }
    friend Both operator&(Both a, Both b) { return {a[0] & b[0], a[1] & b[1]}; }
    friend Both operator|(Both a, Both b) { return {a[0] | b[0], a[1] | b[1]}; }
    friend Both operator+(Both a, Both b) { return {a[0] + b[0], a[1] + b[1]}; }
    friend Both operator*(Both a, Both b) { return {a[0] * b[0], a[1] * b[1]}; }
    void operator|=(Both other) { *this = *this | other; }
    void operator<<=(int bits) { *this = *this << bits; }
    void operator>>=(int bits) { *this = *this >> bits; }
};

constexpr Bitboard upside_down(Bitboard set) {
    set = (set >> 8 & 0x00FF00FF00FF00FF) | (set & 0x00FF00FF00FF00FF) << 8;
    set = (set >> 16 & 0x0000FFFF0000FFFF) | (set & 0x0000FFFF0000FFFF) << 16;
    return set >> 32 | set << 32;
}

inline Both both(Bitboard whites, Bitboard blacks) { return {whites, upside_down(blacks)}; }
// Each side's squares as its opponent sees them, in the opponent's lane.
inline Both opponents(Both sets) { return {upside_down(sets[1]), upside_down(sets[0])}; }
// The whole board in a lane that has any square.
inline Both if_any(Both sets) { return {sets[0] != 0 ? ~Bitboard{0} : 0, sets[1] != 0 ? ~Bitboard{0} : 0}; }

)";

/// The texts of those two files.
std::string_view relation_counter();
std::string_view pattern_finder();

constexpr std::string_view no_patterns = R"(
inline std::int64_t weigh_patterns(const RelationCounts& /*counts*/) { return 0; }
)";

constexpr std::string_view patterns = R"(
inline std::int64_t weigh_patterns(const RelationCounts& counts) {
    const std::int64_t phase = counts.phase;
    std::int64_t tapered = 0;
    for (int i = 0; i < counts.patterns_found; ++i) {
        const std::int16_t* weights = pattern_weight + counts.patterns[i] / 2 * 2;
        tapered += (counts.patterns[i] % 2 == counts.mover ? 1 : -1) * (weights[0] * phase + weights[1] * (32 - phase));
    }
    return tapered * 51200 >> (pattern_bits + 5);
}
)";

constexpr std::string_view after_relation_counter = R"(
#pragma pop_macro("CHESSRL_INLINE")

inline void count_relations(const PieceSets& pieces, RelationCounts& counts) {
    RelationCounter counter(pieces, counts);
    counter.run();
    if (counts.lists_patterns) PatternFinder(counter, counts).run();
    const auto both_sides = [&](Kind kind) { return counts.of[kind][white] + counts.of[kind][black]; };
    const int force = both_sides(knight) + both_sides(bishop) + 2 * both_sides(rook) + 4 * both_sides(queen);
    counts.phase = force < 24 ? force * 32 / 24 : 32;
}
)";

constexpr std::string_view relations = R"(
// `squares` gets those of the related units.
inline std::int64_t weigh_relations(const Board& board, int count, int mover, std::int16_t* squares) {
    PieceSets pieces{};
    for (int kind = 0; kind < kinds; ++kind) {
        pieces.kinds[kind] = board[0][kind] | board[1][kind];
        for (int side = 0; side < 2; ++side) pieces.colors[side] |= board[side][kind];
    }
    RelationCounts counts{};
    counts.phase = 32;
    counts.lists_patterns = has_patterns;
    counts.mover = mover;
    count_relations(pieces, counts);

    // A row holds the sums, and then the differences, of its weights for the viewer's and for the opponent's counts.
    std::int16_t inputs[2][128];
    for (int i = 0; i < 128; ++i) {
        inputs[0][i] = static_cast<std::int16_t>(counts.of[i][mover] + counts.of[i][1 - mover]);
        inputs[1][i] = static_cast<std::int16_t>(counts.of[i][mover] - counts.of[i][1 - mover]);
    }
    // The related units have a second set of weights for endings.
    const int first = count <= 6 ? related_units : 0;
    std::int32_t products[2 + related_units][2] = {};
    for (int row = 0; row < 2 + related_units; ++row) {
        const std::int16_t* weights = relation_rows + 256 * (row < 2 ? row : first + row);
        for (int half = 0; half < 2; ++half) {
            for (int i = 0; i < 128; ++i) products[row][half] += inputs[half][i] * weights[half * 128 + i];
        }
    }

    const std::int64_t phase = counts.phase;
    const std::int64_t tapered = (products[0][0] + products[0][1]) * phase + (products[1][0] + products[1][1]) * (32 - phase);
    std::int64_t deep = 0;
    for (int unit = 0; unit < related_units; ++unit) {
        for (int view = 0; view < 2; ++view) {
            const std::int32_t lead = view == 0 ? products[2 + unit][1] : -products[2 + unit][1];
            const std::int32_t sum = (products[2 + unit][0] + lead + related_weights[1 + first + unit]) >> (unit_bits - 11);
            const std::int64_t square = squares[view * related_units + unit] = clipped_square(sum);
            deep += square * related_weights[1 + (2 + view) * related_units + unit];
        }
    }
    return (tapered * 51200 >> (linear_bits + 6)) + (deep >> 12) + weigh_patterns(counts);
}
)";

}  // namespace chessrl::exported_code
