#include <chessrl/models/network.hpp>
#include <chessrl/models/nnue/detail/integer_nnue.hpp>

#include <algorithm>

#include "models/nnue/rounding.hpp"

namespace chessrl {
namespace {

/// A related unit at 1 is 2 to this power.
constexpr int related_one_bits = 12;
constexpr std::int64_t fixed_score_per_logit = score_per_logit << IntegerNnue::linear_bits;

/// The most bits with which the sum of any two weights fits 16 bits.
int bits_for_pairs(std::span<const float> weights) {
    float largest = 0;
    for (const float weight : weights) largest = std::max(largest, std::abs(weight));
    return rounding::bits_that_fit(largest, INT16_MAX / 2, 14);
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

CHESSRL_INLINE std::int32_t dot_relations(const std::array<std::int16_t, max_relations>& a,
                                          const std::array<std::int16_t, max_relations>& b) {
    std::int32_t total = 0;
    for (std::size_t i = 0; i < max_relations; ++i) total += a[i] * b[i];
    return total;
}

CHESSRL_INLINE std::int64_t weigh_counts(const IntegerRelations& network, const RelationCounts& counts,
                                         const PieceSets& pieces, Color mover) {
    IntegerRelations::Row x;
    const auto sign = static_cast<std::int16_t>(mover == white ? 1 : -1);
    for (std::size_t i = 0; i < max_relations; ++i) {
        x.sums[i] = static_cast<std::int16_t>(counts.of[i][white] + counts.of[i][black]);
        x.differences[i] = static_cast<std::int16_t>(sign * (counts.of[i][white] - counts.of[i][black]));
    }
    std::array<std::int32_t, 2 + NnueDesign::max_related_units> shared;
    std::array<std::int32_t, 2 + NnueDesign::max_related_units> lead;
    const std::size_t units = network.unit_bias.size() / related_sets;
    const std::size_t first = units * related_set(count_bits(pieces.colors[white] | pieces.colors[black]));
    for (std::size_t index = 0; index < 2 + units; ++index) {
        const IntegerRelations::Row& row = network.rows[index < 2 ? index : first + index];
        shared[index] = dot_relations(x.sums, row.sums);
        lead[index] = dot_relations(x.differences, row.differences);
    }
    const std::int64_t early = shared[0] + lead[0];
    const std::int64_t late = shared[1] + lead[1];
    const std::int64_t tapered = early * counts.phase + late * (opening_phase - counts.phase);

    const int shift = network.unit_bits + 1 - related_one_bits;
    const auto activated = [&](std::int32_t sum) {
        const std::int32_t unit = std::min(std::max(sum >> shift, 0), 1 << related_one_bits);
        return std::int64_t{unit * unit >> related_one_bits};
    };
    std::int64_t output = 0;
    for (std::size_t unit = 0; unit < units; ++unit) {
        const std::int32_t common = shared[2 + unit] + network.unit_bias[first + unit];
        output += activated(common + lead[2 + unit]) * network.output_weight[unit] +
                  activated(common - lead[2 + unit]) * network.output_weight[units + unit];
    }
    return (tapered * fixed_score_per_logit >> (network.linear_bits + 6)) + (output >> related_one_bits);
}

}  // namespace

IntegerRelations::IntegerRelations(const NnueWeights& weights)
    : linear_bits(std::min(bits_for_pairs(weights.relations_early), bits_for_pairs(weights.relations_late))),
      unit_bits(bits_for_pairs(weights.related.weight)),
      count_(weights.encoding.relations().count),
      weigh_(isa::dispatch([]<class Target>(Target) {
          return +[](const IntegerRelations& self, const RelationCounts& counts, const PieceSets& pieces, Color mover) {
              return Target::call(
                  [&self, &counts, &pieces, mover] { return weigh_counts(self, counts, pieces, mover); });
          };
      })) {
    append_rows(weights.relations_early, 1, linear_bits, rows);
    append_rows(weights.relations_late, 1, linear_bits, rows);
    if (weights.design.related_units == 0) return;
    const auto is_small = [](float bias) { return std::abs(bias) <= 512; };
    if (unit_bits + 1 < related_one_bits || !std::ranges::all_of(weights.related.bias, is_small))
        rounding::refuse_weights();
    append_rows(weights.related.weight, weights.related.bias.size(), unit_bits, rows);
    unit_bias = rounding::scaled_to_integers<std::int32_t>(weights.related.bias, 2 << unit_bits);
    output_weight = rounding::scaled_to_integers<std::int32_t>(weights.related_output, fixed_score_per_logit);
}

}  // namespace chessrl
