#pragma once

#include <chessrl/models/nnue/detail/pair_matrix.hpp>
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
///     looked = (Σ early weights × phase + Σ late weights × (32 - phase)) × 51200 >> (pattern_bits + 5)
///     total  = linear + (Σ (unit² >> 12) × output weight >> 12) + looked
///
/// There `early` and `late` are the doubled products of the first two rows, and `looked` is for the mover's
/// patterns less the other side's. The total is in 256ths of a point.
class IntegerRelations {
public:
    struct alignas(32) Row {
        std::array<std::int16_t, max_relations> sums{};
        std::array<std::int16_t, max_relations> differences{};
    };

    /// Throws if a weight does not fit its integer.
    explicit IntegerRelations(const NnueWeights& weights);

    /// For the mover. It counts into `counts`, which the caller keeps so that they need not be cleared each time.
    /// `squares` gets each unit² >> 12, the mover's first.
    [[nodiscard]] std::int64_t weigh(const PieceSets& pieces, Color mover, RelationCounts& counts,
                                     std::int16_t* squares) const {
        counts.lists_patterns = !pattern_weight.empty();
        counts.mover = mover;
        count_(pieces, counts);
        return weigh_(*this, counts, pieces, mover, squares);
    }

    /// The early and the late weights, and then those of each related unit in each of the `related_sets`.
    std::vector<Row> rows;
    int linear_bits = 0;
    int unit_bits = 0;
    std::vector<std::int32_t> unit_bias;
    /// For the mover's units and then the other side's.
    std::vector<std::int32_t> output_weight;
    /// As in `NnueWeights`, and empty if the network has no patterns.
    std::vector<std::int16_t> pattern_weight;
    int pattern_bits = 0;

private:
    template <class Target>
    std::int64_t weigh_counts(const RelationCounts& counts, const PieceSets& pieces, Color mover,
                              std::int16_t* squares) const;
    [[nodiscard]] std::int64_t weigh_patterns(const RelationCounts& counts, Color mover) const;

    /// The related units' `rows` as they are multiplied.
    struct UnitSet {
        PairMatrix sums;
        PairMatrix differences;
    };
    std::array<UnitSet, related_sets> unit_sets_;
    /// For each pattern: its two weights, and then their negatives.
    std::vector<std::array<std::int16_t, 2>> signed_patterns_;
    decltype(Relations::count) count_;
    std::int64_t (*weigh_)(const IntegerRelations&, const RelationCounts&, const PieceSets&, Color mover,
                           std::int16_t* squares);
};

}  // namespace chessrl
