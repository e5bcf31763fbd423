#include <chessrl/models/network.hpp>
#include <chessrl/models/nnue/detail/integer_nnue.hpp>

#include <algorithm>

#include "models/nnue/pair_kernels.hpp"
#include "models/nnue/rounding.hpp"

namespace chessrl {
namespace {

constexpr std::int64_t fixed_score_per_logit = score_per_logit << IntegerNnue::linear_bits;

/// The most bits with which the sum of any two weights fits 16 bits.
int bits_for_pairs(std::span<const float> weights) {
    return rounding::bits_that_fit(rounding::largest_size(weights), INT16_MAX / 2, 14);
}

/// Appends a row for each column of `matrix` [the viewer's counts and then the opponent's, columns].
void append_rows(const std::vector<float>& matrix, std::size_t columns, int bits,
                 std::vector<IntegerRelations::Row>& rows) {
    const std::vector<std::int16_t> integers = rounding::shifted_to_integers(matrix, bits);
    const std::size_t size = matrix.size() / columns / 2;
    for (std::size_t column = 0; column < columns; ++column) {
        IntegerRelations::Row& row = rows.emplace_back();
        for (std::size_t i = 0; i < size; ++i) {
            const int own = integers[i * columns + column];
            const int opponents = integers[(size + i) * columns + column];
            row.sums[i] = static_cast<std::int16_t>(own + opponents);
            row.differences[i] = static_cast<std::int16_t>(own - opponents);
        }
    }
}

}  // namespace

CHESSRL_INLINE std::int64_t IntegerRelations::weigh_patterns(const RelationCounts& counts, Color mover) const {
    std::int32_t early = 0;
    std::int32_t late = 0;
    for (const std::size_t entry : std::span(counts.patterns).first(counts.patterns_found)) {
        early += signed_patterns_[entry][0];
        late += signed_patterns_[entry][1];
    }
    const std::int64_t for_white = early * counts.phase + late * (opening_phase - counts.phase);
    return (mover == white ? for_white : -for_white) * fixed_score_per_logit >> (pattern_bits + 5);
}

template <class Target>
CHESSRL_INLINE std::int64_t IntegerRelations::weigh_counts(const RelationCounts& counts, const PieceSets& pieces,
                                                           Color mover, std::int16_t* squares) const {
    Row x;
    const auto sign = static_cast<std::int16_t>(mover == white ? 1 : -1);
    for (std::size_t i = 0; i < max_relations; ++i) {
        x.sums[i] = static_cast<std::int16_t>(counts.of[i][white] + counts.of[i][black]);
        x.differences[i] = static_cast<std::int16_t>(sign * (counts.of[i][white] - counts.of[i][black]));
    }
    const auto product = [&](const Row& row) {
        std::array<std::int32_t, 2> halves{};
        for (std::size_t i = 0; i < max_relations; ++i) {
            halves[0] += x.sums[i] * row.sums[i];
            halves[1] += x.differences[i] * row.differences[i];
        }
        return std::int64_t{halves[0]} + halves[1];
    };
    const std::int64_t tapered = product(rows[0]) * counts.phase + product(rows[1]) * (opening_phase - counts.phase);

    constexpr std::size_t group = PairMatrix::group;
    const std::size_t units = output_weight.size() / 2;
    const std::size_t set = related_set(count_bits(pieces.colors[white] | pieces.colors[black]));
    std::array<std::int32_t, NnueDesign::max_related_units> shared;
    std::array<std::int32_t, NnueDesign::max_related_units> lead;
    for (std::size_t first = 0; first < units; first += group) {
        unit_sets_[set].sums.multiply<Target>(x.sums.data(), first, &shared[first]);
        unit_sets_[set].differences.multiply<Target>(x.differences.data(), first, &lead[first]);
    }
    const int shift = unit_bits + 1 - rounding::one_bits;
    const std::int32_t* bias = unit_bias.data() + set * units;
    for (std::size_t unit = 0; unit < units; ++unit)
        squares[unit] = rounding::clipped_square((shared[unit] + bias[unit] + lead[unit]) >> shift);
    for (std::size_t unit = 0; unit < units; ++unit)
        squares[units + unit] = rounding::clipped_square((shared[unit] + bias[unit] - lead[unit]) >> shift);
    return (tapered * fixed_score_per_logit >> (linear_bits + 6)) + rounding::weighed_squares(squares, output_weight) +
           weigh_patterns(counts, mover);
}

IntegerRelations::IntegerRelations(const NnueWeights& weights)
    : linear_bits(std::min(bits_for_pairs(weights.relations_early), bits_for_pairs(weights.relations_late))),
      unit_bits(bits_for_pairs(weights.related.weight)),
      pattern_bits(bits_for_pairs(weights.pattern_weight)),
      count_(weights.encoding.relations().count),
      weigh_(isa::dispatch([]<class Target>(Target) {
          return +[](const IntegerRelations& self, const RelationCounts& counts, const PieceSets& pieces, Color mover,
                     std::int16_t* squares) {
              return Target::call([&self, &counts, &pieces, mover, squares] {
                  return self.weigh_counts<Target>(counts, pieces, mover, squares);
              });
          };
      })) {
    append_rows(weights.relations_early, 1, linear_bits, rows);
    append_rows(weights.relations_late, 1, linear_bits, rows);
    pattern_weight = rounding::shifted_to_integers(weights.pattern_weight, pattern_bits);
    for (std::size_t i = 0; i < pattern_weight.size(); i += 2) {
        for (const int sign : {1, -1}) {
            signed_patterns_.push_back({static_cast<std::int16_t>(sign * pattern_weight[i]),
                                        static_cast<std::int16_t>(sign * pattern_weight[i + 1])});
        }
    }
    if (weights.design.related_units == 0) return;
    const auto is_small = [](float bias) { return std::abs(bias) <= 512; };
    if (unit_bits + 1 < rounding::one_bits || !std::ranges::all_of(weights.related.bias, is_small))
        rounding::refuse_weights();
    append_rows(weights.related.weight, weights.related.bias.size(), unit_bits, rows);
    unit_bias = rounding::scaled_to_integers<std::int32_t>(weights.related.bias, 2 << unit_bits);
    output_weight = rounding::scaled_to_integers<std::int32_t>(weights.related_output, fixed_score_per_logit);
    const std::size_t units = weights.design.related_units;
    for (const Row* row = &rows[2]; UnitSet & set : unit_sets_) {
        set = {{max_relations, units}, {max_relations, units}};
        for (std::size_t unit = 0; unit < units; ++unit, ++row) {
            for (std::size_t i = 0; i < max_relations; ++i) {
                set.sums.at(i, unit) = row->sums[i];
                set.differences.at(i, unit) = row->differences[i];
            }
        }
    }
}

}  // namespace chessrl
