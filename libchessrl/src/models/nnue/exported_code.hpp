#pragma once

#include <array>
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
// The side that moves first is colour 0. In chess the kinds are pawn 0, knight 1, bishop 2, rook 3, queen 4 and king 5, and
// the squares are a1 = 0, b1 = 1, ... h8 = 63. Nothing checks these numbers. To take a move back, keep a copy of the
// evaluator from before it, or make the opposite changes. Compile with -O3 and your processor's vector instructions.

#pragma once

#include <cstdint>

namespace {namespace} {{
namespace detail {{

)";

constexpr std::string_view board = R"(
using Bitboard = std::uint64_t;
// The squares of each colour's pieces of each kind. Only relations and king buckets read it, on boards that fit.
using Board = Bitboard[2][kinds];

inline int count_bits(Bitboard squares) {
#if defined(__GNUC__)
    return __builtin_popcountll(squares);
#else
    int bits = 0;
    for (; squares != 0; squares &= squares - 1) ++bits;
    return bits;
#endif
}

// The lowest square of a set that is not empty.
inline int lowest(Bitboard squares) { return count_bits((squares - 1) & ~squares); }

inline int seen_by(int viewer, int square) { return viewer == 0 ? square : black_view[square]; }

// A piece's index among the inputs, as one side sees the board.
inline int input_of(int viewer, int color, int kind, int square) {
    return ((color == viewer ? 0 : kinds) + kind) * squares + seen_by(viewer, square);
}

inline std::int16_t clipped(std::int16_t sum) {
    const std::int16_t positive = sum < 0 ? std::int16_t{0} : sum;
    return positive > one ? std::int16_t{one} : positive;
}

// For a related unit or a mixing unit, in which 4096 stands for 1.
inline std::int16_t clipped_square(std::int32_t sum) {
    const std::int32_t unit = sum < 0 ? 0 : sum > 4096 ? 4096 : sum;
    return static_cast<std::int16_t>(unit * unit >> 12);
}

)";

constexpr std::string_view no_linear_path = R"(
inline std::int32_t worth_of(int /*input*/) { return 0; }
)";

constexpr std::string_view linear_path = R"(
inline std::int32_t worth_of(int input) { return linear_weight[input]; }
)";

constexpr std::string_view no_tuples = R"(
inline std::int64_t weigh_tuples(const std::int16_t* /*indices*/, int /*pieces*/) { return 0; }
)";

constexpr std::string_view tuples = R"(
// Each tuple of squares picks an entry of its table, which has a weight for each phase of the game.
inline std::int64_t weigh_tuples(const std::int16_t* indices, int pieces) {
    const int share = next_phase_share[pieces];
    std::int64_t total = 0;
    for (int tuple = 0; tuple < lanes - hidden; ++tuple) {
        const std::int16_t* entry = tuple_weight + (tuple_start[tuple] + indices[tuple]) * phases + first_phase[pieces];
        total += entry[0] * (256 - share) + entry[1] * share;
    }
    return total * 200 >> tuple_bits;
}
)";

/// For each `UnitActivation`.
constexpr std::array<std::string_view, 3> partners{"clipped(sums[i])", "one", "clipped(sums[i + view_outputs])"};

constexpr std::string_view partner = R"(
// What the clipped unit i of a view is multiplied by.
inline std::int16_t partner([[maybe_unused]] const std::int16_t* sums, [[maybe_unused]] int i) {{ return {}; }}
)";

constexpr std::string_view direct_output = R"(
// The sum of each clipped unit times its partner and its weight.
inline std::int64_t weigh(const std::int16_t* sums, const std::int16_t* weights) {
    constexpr int run = 256;  // so many narrow products cannot overflow 32 bits
    std::int64_t total = 0;
    for (int first = 0; first < view_outputs; first += run) {
        std::int32_t part = 0;
        for (int i = first; i < (first + run < view_outputs ? first + run : view_outputs); ++i) {
            const std::int16_t unit = clipped(sums[i]);
            if constexpr (products_fit_16_bits) {
                part += static_cast<std::int16_t>(unit * weights[i]) * partner(sums, i);
            } else {
                total += std::int64_t{unit} * partner(sums, i) * weights[i];
            }
        }
        total += part;
    }
    return total;
}

inline std::int64_t output(const std::int16_t* own, const std::int16_t* other, int pieces, std::int16_t* /*squares*/,
                           std::int64_t rest) {
    const int bucket = bucket_of_count[pieces];
    const std::int16_t* weights = output_weight + bucket * 2 * view_outputs;
    const std::int64_t sum = weigh(own, weights) + weigh(other, weights + view_outputs);
    return (sum / one + output_bias[bucket]) * scale / (one * qb) + rest * scale / 51200;
}
)";

constexpr std::string_view layered_output = R"(
inline std::int64_t output(const std::int16_t* own, const std::int16_t* other, int pieces, std::int16_t* /*squares*/,
                           std::int64_t rest) {
    const int bucket = bucket_of_count[pieces];
    std::int16_t buffers[2][widest];
    std::int16_t* x = buffers[0];
    for (int i = 0; i < view_outputs; ++i) {
        x[i] = static_cast<std::int16_t>((clipped(own[i]) * partner(own, i) + 128) >> 8);
        x[view_outputs + i] = static_cast<std::int16_t>((clipped(other[i]) * partner(other, i) + 128) >> 8);
    }
    const std::int16_t* weights = layer_weights;
    const std::int32_t* biases = layer_biases;
    std::int32_t sum = 0;
    int inputs = 2 * view_outputs;
    for (const int outputs : layer_widths) {
        std::int16_t* y = buffers[x == buffers[0] ? 1 : 0];
        for (int unit = 0; unit < outputs; ++unit) {
            const std::int16_t* row = weights + (bucket * outputs + unit) * inputs;
            sum = biases[bucket * outputs + unit];
            for (int i = 0; i < inputs; ++i) sum += x[i] * row[i];
            const std::int32_t rounded = (sum + 128) >> 8;
            const std::int32_t held = rounded < 0 ? 0 : rounded > 256 ? 256 : rounded;
            y[unit] = static_cast<std::int16_t>(layers_are_squared ? (held * held + 128) >> 8 : held);
        }
        weights += output_buckets * outputs * inputs;
        biases += output_buckets * outputs;
        inputs = outputs;
        x = y;
    }
    return std::int64_t{sum} * scale / 65536 + rest * scale / 51200;
}
)";

constexpr std::string_view no_mixing_units = R"(
inline std::int64_t weigh_mixing_units(const std::int16_t* /*squares*/) { return 0; }
)";

constexpr std::string_view mixing_units = R"(
inline std::int64_t weigh_mixing_units(const std::int16_t* squares) {
    constexpr int inputs = 2 * (hidden + related_units);
    std::int64_t total = 0;
    for (int unit = 0; unit < mixing_units; ++unit) {
        std::int32_t sum = mixing_bias[unit];
        for (int i = 0; i < inputs; ++i) sum += squares[i] * mixing_weight[unit * inputs + i];
        total += std::int64_t{clipped_square(sum >> mixing_bits)} * mixing_output[unit];
    }
    return total >> 12;
}
)";

constexpr std::string_view output_by_picked_scales = R"(
inline std::int64_t output(const std::int16_t* own, const std::int16_t* other, int /*pieces*/, std::int16_t* squares,
                           std::int64_t rest) {
    for (int view = 0; view < 2; ++view) {
        const std::int16_t* sums = view == 0 ? own : other;
        for (int i = 0; i < hidden; ++i) {
            const auto unit = static_cast<std::int16_t>(clipped(sums[i]) * stretch);
            squares[view * hidden + i] = static_cast<std::int16_t>((unit * unit) >> 16);
        }
    }
    std::int32_t deep = 0;
    for (int i = 0; i < 2 * hidden; ++i) deep += squares[i] * output_weight[i];
    rest += weigh_mixing_units(squares);
    return (std::int64_t{deep} * output_scale + (rest + output_bias) * (1 << 20) + (1 << 27)) >> 28;
}
)";

constexpr std::string_view evaluator = R"(
}  // namespace detail

// A board, and for each side the first layer's sums and any tuples' indices, which every change keeps up to date.
class Evaluator {
public:
    Evaluator() { clear(); }

    // Empties the board.
    void clear() {
        for (auto& pieces : board_) {
            for (detail::Bitboard& squares : pieces) squares = 0;
        }
        pieces_ = linear_ = 0;
        for (int viewer = 0; viewer < 2; ++viewer) refresh(viewer, 0);
    }

    void add(int color, int kind, int square) { change<+1>(color, kind, square); }
    void remove(int color, int kind, int square) { change<-1>(color, kind, square); }
    void move(int color, int kind, int from, int to) {
        board_[color][kind] ^= detail::Bitboard{1} << from % 64 ^ detail::Bitboard{1} << to % 64;
        linear_ += detail::worth_of(detail::input_of(0, color, kind, to)) - detail::worth_of(detail::input_of(0, color, kind, from));
        for (int viewer = 0; viewer < 2; ++viewer) {
            const std::int16_t* left = row(viewer, color, kind, from);
            const std::int16_t* came = row(viewer, color, kind, to);
            for (int i = 0; i < detail::lanes; ++i)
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
        std::int16_t squares_of_units[2 * (hidden + related_units)];
        const std::int64_t rest = (mover == 0 ? linear_ : -linear_) + weigh_tuples(sums_[mover] + hidden, pieces_) +
                                  weigh_relations(board_, pieces_, mover, squares_of_units + 2 * hidden);
        const std::int64_t value = output(sums_[mover], sums_[1 - mover], pieces_, squares_of_units, rest);
        return static_cast<int>(value < -max_score ? -max_score : value > max_score ? max_score : value);
    }

private:
    const std::int16_t* row(int viewer, int color, int kind, int square) const {
        using namespace detail;
        int input = input_of(viewer, color, kind, square);
        if (has_king_buckets) input = bucket_of_king[king_[viewer]] * 2 * kinds * squares + (input ^ flip_of_king[king_[viewer]]);
        return hidden_weight + input * lanes;
    }

    template <int Sign>
    void apply(int viewer, const std::int16_t* weights) {
        for (int i = 0; i < detail::lanes; ++i)
            sums_[viewer][i] = static_cast<std::int16_t>(sums_[viewer][i] + Sign * weights[i]);
    }

    template <int Sign>
    void change(int color, int kind, int square) {
        board_[color][kind] ^= detail::Bitboard{1} << square % 64;
        pieces_ += Sign;
        linear_ += Sign * detail::worth_of(detail::input_of(0, color, kind, square));
        for (int viewer = 0; viewer < 2; ++viewer) apply<Sign>(viewer, row(viewer, color, kind, square));
    }

    void refresh(int viewer, int king_square) {
        king_[viewer] = king_square;
        for (int i = 0; i < detail::lanes; ++i) sums_[viewer][i] = detail::hidden_bias[i];
        for (int color = 0; color < 2; ++color) {
            for (int kind = 0; kind < detail::kinds; ++kind) {
                for (detail::Bitboard pieces = board_[color][kind]; pieces != 0; pieces &= pieces - 1)
                    apply<+1>(viewer, row(viewer, color, kind, detail::lowest(pieces)));
            }
        }
    }

    alignas(64) std::int16_t sums_[2][detail::lanes];
    detail::Board board_;
    int pieces_;
    // The linear path, for colour 0.
    std::int32_t linear_;
    // For each side, a square of its king's in the bucket that its sums are for.
    int king_[2];
};
)";

}  // namespace chessrl::exported_code
