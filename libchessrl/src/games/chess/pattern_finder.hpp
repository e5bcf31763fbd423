// The patterns of chess: for each piece, a few facts about it that together pick an entry of a table. A network learns
// what each entry is worth. Unlike a sum of counts, a table can hold any effect of those facts on each other.
//
// This text follows relation_counter.hpp, in the library and in exported headers, and keeps to the same rules.

/// The first number of each table. docs/model-file.md defines them.
struct PatternTable {
    enum : std::uint16_t {
        pawns = 0,
        shelter = pawns + 24 * 64,
        attacked = shelter + 4 * 3 * 8 * 8,
        placement = attacked + 2 * 5 * 5 * 2 * 3 * 2,
        count = placement + 5 * 32 * 4,
    };
};

/// For each square, one of 32 numbers, which it shares with its mirror image.
struct FoldedSquares {
    constexpr FoldedSquares() {
        for (int square = 0; square < 64; ++square)
            of[square] = static_cast<std::uint8_t>(square / 8 * 4 + lesser(square % 8, 7 - square % 8));
    }

    std::uint8_t of[64]{};
};
constexpr FoldedSquares folded_squares;

/// Lists the patterns from the attacks that a `RelationCounter` has gathered. Squares are as their side sees them.
class PatternFinder {
public:
    CHESSRL_INLINE PatternFinder(const RelationCounter& counter, RelationCounts& counts)
        : counter_(counter), us_(counter.us_), them_(counter.them_), counts_(counts) {}

    CHESSRL_INLINE void run() {
        find_pawns();
        find_shelter();
        find_attacked();
        find_placements();
        counts_.patterns_found = found_;
    }

private:
    CHESSRL_INLINE void add(Color side, int pattern) {
        counts_.patterns[found_++] = static_cast<std::uint16_t>(2 * pattern + side);
    }

    /// The number whose binary digits, from the highest, say whether each of the sets has the square.
    template <class... Sets>
    CHESSRL_INLINE static int digits(int side, Square square, Sets... sets) {
        int number = 0;
        ((number = 2 * number + static_cast<int>(sets[side] >> square & 1)), ...);
        return number;
    }

    CHESSRL_INLINE void find_pawns() {
        const Both pawns = counter_.pawns();
        const Both opposed = behind(them_.pieces[pawn]);
        const Both from_here_on = pawns | ahead_of(pawns);
        const Both unsupported = ~(us_.attacks[pawn] | beside(pawns));
        const Both has_neighbour = beside(from_here_on | behind(pawns));
        const Both can_be_supported = beside(from_here_on);
        const Both is_free = counter_.empty_ >> 8;
        const Both is_rammed = them_.pieces[pawn] >> 8;
        const Both is_watched = them_.attacked >> 8 & is_free;
#pragma GCC unroll 2
        for (const Color side : sides) {
            for (const Square square : each(pawns[side])) {
                add(side, PatternTable::pawns + 64 * (folded_squares.of[square] - 4) +
                              digits(side, square, (~is_free & ~is_rammed) | is_watched, is_rammed | is_watched,
                                     unsupported & has_neighbour, unsupported & (can_be_supported | ~has_neighbour),
                                     beside(opposed), opposed));
            }
        }
    }

    /// The nearest pawn of each side on three files at the king, from its rank on.
    CHESSRL_INLINE void find_shelter() {
#pragma GCC unroll 2
        for (const Color side : sides) {
            const Square square = relative(side, counter_.kings_[side]);
            const int flip = file_of(square) > 3 ? 7 : 0;
            const int own_file = file_of(square) ^ flip;
#pragma GCC unroll 3
            for (int index = 0; index < 3; ++index) {
                const Bitboard file = file_mask((greater(own_file, 1) + index - 1) ^ flip) << (square & 56);
                // With no pawn, the last square gives rank 7.
                const auto nearest = [&](Both pawns) {
                    return rank_of(lowest((pawns[side] & file) | Bitboard{1} << 63));
                };
                add(side, PatternTable::shelter + 64 * (3 * own_file + index) + 8 * nearest(us_.pieces[pawn]) +
                              nearest(them_.pieces[pawn]));
            }
        }
    }

    CHESSRL_INLINE void find_attacked() {
        const Both targets = us_.all & ~us_.pieces[king] & them_.attacked;
        const Both up_to_minors = them_.attacks[pawn] | them_.attacks[knight] | them_.attacks[bishop];
        const Both up_to_rooks = up_to_minors | them_.attacks[rook];
        const Both up_to_queens = up_to_rooks | them_.attacks[queen];
#pragma GCC unroll 2
        for (const Color side : sides) {
            for (const Square square : each(targets[side])) {
                const int kind = digits(side, square, us_.pieces[queen], us_.pieces[bishop] | us_.pieces[rook],
                                        us_.pieces[knight] | us_.pieces[rook]);
                const int cheapest = digits(side, square, ~up_to_queens, up_to_queens & ~up_to_minors,
                                            (up_to_minors & ~them_.attacks[pawn]) | (up_to_queens & ~up_to_rooks));
                const int guard = digits(side, square, us_.attacks[pawn], us_.attacked & ~us_.attacks[pawn]);
                const int may_flee = side == counts_.mover ? 1 : 0;
                add(side, PatternTable::attacked + 300 * may_flee + 4 * (3 * (5 * kind + cheapest) + guard) +
                              digits(side, square, them_.attacked_twice, us_.attacked_twice));
            }
        }
    }

    /// Where each officer and the king stand, and what the pawns mean for them there.
    CHESSRL_INLINE void find_placements() {
        const auto files_of = [](Both pawns) { return pawns | ahead_of(pawns) | behind(pawns); };
        const Both on_files = us_.pieces[rook] | us_.pieces[king];
        const Both high = (on_files & ~files_of(them_.pieces[pawn])) | (~on_files & beside(behind(them_.pieces[pawn])));
        const Both low = (on_files & ~files_of(us_.pieces[pawn])) | (~on_files & us_.attacks[pawn]);
#pragma GCC unroll 2
        for (const Color side : sides) {
#pragma GCC unroll 5
            for (int kind = knight; kind <= king; ++kind) {
                for (const Square square : each(us_.pieces[kind][side]))
                    add(side, PatternTable::placement + 4 * (32 * (kind - knight) + folded_squares.of[square]) +
                                  digits(side, square, high, low));
            }
        }
    }

    const RelationCounter& counter_;
    const Army<Both>& us_;
    const Army<Both>& them_;
    RelationCounts& counts_;
    int found_ = 0;
};
