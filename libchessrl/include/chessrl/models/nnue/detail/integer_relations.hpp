#pragma once

#include <chessrl/models/nnue/detail/weights.hpp>

namespace chessrl {

/// The part of an `nnue` model that reads relations, in integers. docs/export.md explains how they are rounded.
///
/// A row of weights for the viewer's and the opponent's counts is kept as their sums and their differences. With s and
/// d the sums and the differences of the mover's and the other side's counts, twice the row's product with the counts
/// is s · sums + d · differences in the mover's view, and s · sums - d · differences in the other.
///
///     linear = (early × phase + late × (32 - phase)) × 51200 >> (linear_bits + 6)
///     unit   = clamp((that product + bias) >> (unit_bits - 11), 0, 4096)
///     total  = linear + (Σ (unit² >> 12) × output weight >> 12)
///
/// There `early` and `late` are the doubled products of the first two rows. The total is in 256ths of a point.
class IntegerRelations {
public:
    struct alignas(32) Row {
        std::array<std::int16_t, max_relations> sums{};
        std::array<std::int16_t, max_relations> differences{};
    };

    /// Throws if a weight does not fit its integer.
    explicit IntegerRelations(const NnueWeights& weights);

    /// For the mover. It counts into `counts`, which the caller keeps so that they need not be cleared each time.
    [[nodiscard]] std::int64_t weigh(const PieceSets& pieces, Color mover, RelationCounts& counts) const {
        count_(pieces, counts);
        return weigh_(*this, counts, pieces, mover);
    }

    /// The early and the late weights, and then those of each related unit in each of the `related_sets`.
    std::vector<Row> rows;
    int linear_bits = 0;
    int unit_bits = 0;
    std::vector<std::int32_t> unit_bias;
    /// For the mover's units and then the other side's.
    std::vector<std::int32_t> output_weight;

private:
    decltype(Relations::count) count_;
    std::int64_t (*weigh_)(const IntegerRelations&, const RelationCounts&, const PieceSets&, Color mover);
};

}  // namespace chessrl
