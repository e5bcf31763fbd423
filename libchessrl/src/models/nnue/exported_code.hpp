#pragma once

#include <string_view>

// The code of an exported header, in the pieces that `to_header` puts round the weights. It must give the scores of
// `Accumulator` exactly, which tests/apps/test_export.py checks by compiling it.

namespace chessrl::exported_code {

constexpr std::string_view introduction =
    R"(// An evaluation network for {game}, written by `chessrl export`. It needs C++17 and nothing else.
//
//     {namespace}::Evaluator evaluator;          // an empty board
//     evaluator.add(color, kind, square);           // for each piece
//     evaluator.move(color, kind, from, to);        // and remove(color, kind, square) for a capture
//     int score = evaluator.score(side_to_move);    // in centipawns, for that side
//
// White is colour 0 and Black is 1. In chess the kinds are pawn 0, knight 1, bishop 2, rook 3, queen 4 and king 5, and
// the squares are a1 = 0, b1 = 1, ... h8 = 63. Nothing checks these numbers. To take a move back, keep a copy of the
// evaluator from before it, or make the opposite changes. Compile with -O3 and your processor's vector instructions.

#pragma once

#include <cstdint>

namespace {namespace} {{
namespace detail {{

)";

constexpr std::string_view board = R"(
using Bitboard = std::uint64_t;
// The squares of each colour's pieces of each kind.
using Board = Bitboard[2][kinds];

inline int count(Bitboard squares) {
#if defined(__GNUC__)
    return __builtin_popcountll(squares);
#else
    int bits = 0;
    for (; squares != 0; squares &= squares - 1) ++bits;
    return bits;
#endif
}

// The lowest square of a set that is not empty.
inline int lowest(Bitboard squares) { return count((squares - 1) & ~squares); }

inline int seen_by(int viewer, int square) { return viewer == 0 ? square : black_view[square]; }

// A piece's index among the inputs, as one side sees the board.
inline int input_of(int viewer, int color, int kind, int square) {
    return ((color == viewer ? 0 : kinds) + kind) * squares + seen_by(viewer, square);
}

inline int count_pieces(const Board& board) {
    Bitboard occupied = 0;
    for (int kind = 0; kind < kinds; ++kind) occupied |= board[0][kind] | board[1][kind];
    return count(occupied);
}

inline std::int16_t clipped(std::int16_t sum) {
    const std::int16_t positive = sum < 0 ? std::int16_t{0} : sum;
    return positive > one ? std::int16_t{one} : positive;
}

)";

constexpr std::string_view plain_output = R"(
// The sum of each clipped unit's square times its weight.
inline std::int64_t weigh(const std::int16_t* sums, const std::int16_t* weights) {
    constexpr int run = 256;  // so many narrow products cannot overflow 32 bits
    std::int64_t total = 0;
    for (int first = 0; first < hidden; first += run) {
        std::int32_t part = 0;
        for (int i = first; i < (first + run < hidden ? first + run : hidden); ++i) {
            const std::int16_t unit = clipped(sums[i]);
            if constexpr (products_fit_16_bits) {
                part += static_cast<std::int16_t>(unit * weights[i]) * unit;
            } else {
                total += std::int64_t{unit} * unit * weights[i];
            }
        }
        total += part;
    }
    return total;
}

inline std::int64_t output(const std::int16_t* own, const std::int16_t* other, const Board& board, int /*mover*/) {
    const int bucket = bucket_of_count[count_pieces(board)];
    const std::int16_t* weights = output_weight + bucket * 2 * hidden;
    const std::int64_t sum = weigh(own, weights) + weigh(other, weights + hidden);
    return (sum / one + output_bias[bucket]) * scale / (one * qb);
}
)";

constexpr std::string_view layered_output = R"(
inline std::int64_t output(const std::int16_t* own, const std::int16_t* other, const Board& board, int /*mover*/) {
    const int bucket = bucket_of_count[count_pieces(board)];
    std::int16_t buffers[2][widest];
    std::int16_t* x = buffers[0];
    for (int i = 0; i < hidden; ++i) {
        x[i] = static_cast<std::int16_t>((clipped(own[i]) * clipped(own[i]) + 128) >> 8);
        x[hidden + i] = static_cast<std::int16_t>((clipped(other[i]) * clipped(other[i]) + 128) >> 8);
    }
    const std::int16_t* weights = layer_weights;
    const std::int32_t* biases = layer_biases;
    std::int32_t sum = 0;
    int inputs = 2 * hidden;
    for (const int outputs : layer_widths) {
        std::int16_t* y = buffers[x == buffers[0] ? 1 : 0];
        for (int unit = 0; unit < outputs; ++unit) {
            const std::int16_t* row = weights + (bucket * outputs + unit) * inputs;
            sum = biases[bucket * outputs + unit];
            for (int i = 0; i < inputs; ++i) sum += x[i] * row[i];
            const std::int32_t rounded = (sum + 128) >> 8;
            y[unit] = static_cast<std::int16_t>(rounded < 0 ? 0 : rounded > 256 ? 256 : rounded);
        }
        weights += output_buckets * outputs * inputs;
        biases += output_buckets * outputs;
        inputs = outputs;
        x = y;
    }
    return std::int64_t{sum} * scale / 65536;
}
)";

constexpr std::string_view linear_path_output = R"(
inline std::int32_t weigh(const std::int16_t* sums, const std::int16_t* weights) {
    std::int32_t total = 0;
    for (int i = 0; i < hidden; ++i) {
        const auto unit = static_cast<std::int16_t>(clipped(sums[i]) * stretch);
        total += static_cast<std::int16_t>((unit * unit) >> 16) * weights[i];
    }
    return total;
}

inline std::int64_t output(const std::int16_t* own, const std::int16_t* other, const Board& board, int mover) {
    std::int64_t rest = output_bias + weigh_relations(board, mover);
    for (int color = 0; color < 2; ++color) {
        for (int kind = 0; kind < kinds; ++kind) {
            for (Bitboard pieces = board[color][kind]; pieces != 0; pieces &= pieces - 1)
                rest += linear_weight[input_of(mover, color, kind, lowest(pieces))];
        }
    }
    const std::int64_t deep = weigh(own, output_weight) + weigh(other, output_weight + hidden);
    return (deep * output_scale + rest * (1 << 20) + (1 << 27)) >> 28;
}
)";

constexpr std::string_view no_relations = R"(
inline std::int64_t weigh_relations(const Board& /*board*/, int /*mover*/) { return 0; }
)";

constexpr std::string_view chess_relations = R"(
// Relations are counts of what the pieces do to each other, 75 for each side. Each side is counted on a board that is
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

// Indices 0 to 25 and 37 to 39: material, mobility, and the attack on the king.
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
        for (Bitboard left = us.pieces[kind]; left != 0; left &= left - 1)
            counts[4 + kind] += count(attacks_of(kind, left & ~(left - 1), empty) & room) - 4;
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

// Indices 40 to 74: passed pawns, pawn structure, the king's shelter, open files and minor pieces.
inline void count_structure(const Army& us, const Army& them, int* counts) {
    const Bitboard pawns = us.pieces[pawn] & 0x00FFFFFFFFFFFF00;
    const Bitboard before_ours = slide<8>(pawns);
    const Bitboard behind_ours = slide<-8>(pawns);
    const Bitboard before_theirs = slide<-8>(them.pieces[pawn]);
    for (Bitboard passed = pawns & ~before_theirs & ~beside(before_theirs) & ~behind_ours; passed != 0; passed &= passed - 1) {
        const int next = lowest(passed) + 8;
        int* own = counts + 40 + 4 * (next / 8 - 2);
        own[0] += 1;
        own[1] += ((us.all | them.all | them.attacked) >> next & 1) == 0 ? 1 : 0;
        own[2] += distance(lowest(us.king_square), next) - 3;
        own[3] += distance(lowest(them.king_square), next) - 3;
    }
    const Bitboard our_files = pawns | before_ours | behind_ours;
    const Bitboard their_files = them.pieces[pawn] | before_theirs | slide<8>(them.pieces[pawn]);
    const Bitboard flanks = us.king_square | beside(us.king_square);
    const Bitboard bishops = us.pieces[bishop];
    const Bitboard shades = ((bishops & dark_squares) != 0 ? dark_squares : 0) | ((bishops & ~dark_squares) != 0 ? ~dark_squares : 0);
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
}

inline void count_relations(const Army& us, const Army& them, int* counts) {
    count_activity(us, them, counts);
    count_threats(us, them, counts);
    count_structure(us, them, counts);
}

inline std::int64_t weigh_relations(const Board& board, int mover) {
    const Army whites = army_of(board, 0);
    const Army blacks = army_of(board, 1);
    int counts[150] = {};
    count_relations(whites, blacks, counts + (mover == 0 ? 0 : 75));
    count_relations(blacks.turned(), whites.turned(), counts + (mover == 0 ? 75 : 0));
    std::int32_t early = 0;
    std::int32_t late = 0;
    for (int i = 0; i < 150; ++i) {
        early += counts[i] * relations_early[i];
        late += counts[i] * relations_late[i];
    }
    const auto both = [&](int kind) { return counts[kind] + counts[75 + kind]; };
    const int force = both(knight) + both(bishop) + 2 * both(rook) + 4 * both(queen);
    const std::int64_t stage = force < 24 ? force * 32 / 24 : 32;
    return (early * stage + late * (32 - stage)) / 32;
}
)";

constexpr std::string_view evaluator = R"(
}  // namespace detail

// A board, and for each side the first layer's sums, which every change keeps up to date.
class Evaluator {
public:
    Evaluator() { clear(); }

    // Empties the board.
    void clear() {
        for (auto& pieces : board_) {
            for (detail::Bitboard& squares : pieces) squares = 0;
        }
        for (int viewer = 0; viewer < 2; ++viewer) refresh(viewer, 0);
    }

    void add(int color, int kind, int square) { change<+1>(color, kind, square); }
    void remove(int color, int kind, int square) { change<-1>(color, kind, square); }
    void move(int color, int kind, int from, int to) {
        board_[color][kind] ^= detail::Bitboard{1} << from ^ detail::Bitboard{1} << to;
        for (int viewer = 0; viewer < 2; ++viewer) {
            const std::int16_t* left = row(viewer, color, kind, from);
            const std::int16_t* came = row(viewer, color, kind, to);
            for (int i = 0; i < detail::hidden; ++i)
                sums_[viewer][i] = static_cast<std::int16_t>(sums_[viewer][i] - left[i] + came[i]);
        }
    }

    // For the side to move. A side whose king has gone to another bucket gets its sums afresh here.
    int score(int mover) {
        using namespace detail;
        for (int viewer = 0; has_king_buckets && viewer < 2; ++viewer) {
            const Bitboard kings = board_[viewer][kinds - 1];
            const int square = kings != 0 ? seen_by(viewer, lowest(kings)) : 0;
            const int old = king_[viewer];
            if (bucket_of_king[square] != bucket_of_king[old] || flip_of_king[square] != flip_of_king[old])
                refresh(viewer, square);
        }
        const std::int64_t value = output(sums_[mover], sums_[1 - mover], board_, mover);
        return static_cast<int>(value < -max_score ? -max_score : value > max_score ? max_score : value);
    }

private:
    const std::int16_t* row(int viewer, int color, int kind, int square) const {
        using namespace detail;
        int input = input_of(viewer, color, kind, square);
        if (has_king_buckets) input = bucket_of_king[king_[viewer]] * 2 * kinds * squares + (input ^ flip_of_king[king_[viewer]]);
        return hidden_weight + input * hidden;
    }

    template <int Sign>
    void apply(int viewer, const std::int16_t* weights) {
        for (int i = 0; i < detail::hidden; ++i)
            sums_[viewer][i] = static_cast<std::int16_t>(sums_[viewer][i] + Sign * weights[i]);
    }

    template <int Sign>
    void change(int color, int kind, int square) {
        board_[color][kind] ^= detail::Bitboard{1} << square;
        for (int viewer = 0; viewer < 2; ++viewer) apply<Sign>(viewer, row(viewer, color, kind, square));
    }

    void refresh(int viewer, int king_square) {
        king_[viewer] = king_square;
        for (int i = 0; i < detail::hidden; ++i) sums_[viewer][i] = detail::hidden_bias[i];
        for (int color = 0; color < 2; ++color) {
            for (int kind = 0; kind < detail::kinds; ++kind) {
                for (detail::Bitboard pieces = board_[color][kind]; pieces != 0; pieces &= pieces - 1)
                    apply<+1>(viewer, row(viewer, color, kind, detail::lowest(pieces)));
            }
        }
    }

    alignas(64) std::int16_t sums_[2][detail::hidden];
    detail::Board board_;
    // For each side, a square of its king's in the bucket that its sums are for.
    int king_[2];
};
)";

}  // namespace chessrl::exported_code
