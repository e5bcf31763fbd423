#pragma once

#include <chessrl/models/nnue/integer_relations.hpp>

namespace chessrl {

/// The integers that an `nnue` model plays with. docs/export.md explains how they are rounded.
///
/// Each side's accumulator is `hidden_bias` plus the rows of `hidden_weight` for the inputs in its view. Let v be the
/// mover's accumulator and then the other side's, clamped to [0, one], and let w and b be the first `dense` layer's
/// weights and bias for the position's `output_bucket`. Division truncates, >> rounds down, and no sum overflows.
///
///     The plain form:     score = (Σ v² w / qa + b) × scale / (qa qb)
///
///     With later layers:  x = (v² + 128) >> 8, and then for each layer y = Σ x w + b and x = clamp((y + 128) >> 8, 0,
///     256).
///                         score = the last y × scale / 65536
///
///     td's form:          deep = Σ ((v stretch)² >> 16) w
///                         rest = b + Σ linear[the mover's inputs] + what `IntegerRelations` gives
///                         score = (deep × output_scale + (rest << 20) + (1 << 27)) >> 28
///
/// Each score is then clamped to `max_evaluation`.
struct IntegerNnue {
    struct Dense {
        /// [output buckets, outputs, inputs].
        std::vector<std::int16_t> weight;
        /// [output buckets, outputs].
        std::vector<std::int32_t> bias;
    };

    /// In td's form, `rest` and the whole sum have this many bits after the point.
    static constexpr int linear_bits = 8;
    static constexpr int output_bits = 28;

    /// Throws if a weight does not fit its integer, or if some position could overflow a sum.
    explicit IntegerNnue(const NnueWeights& weights);

    NnueDesign design;
    /// [king buckets * inputs, hidden].
    std::vector<std::int16_t> hidden_weight;
    std::vector<std::int16_t> hidden_bias;
    /// The integer for a unit at 1. In the plain form it is `qa`.
    std::int16_t one = 0;
    /// The later layers, and last the output.
    std::vector<Dense> dense;

    // The rest is only for td's form.
    std::int16_t stretch = 0;
    std::int64_t output_scale = 0;
    /// What a piece adds from both views, by its input in the mover's.
    std::vector<std::int32_t> linear;
    /// If the network has relations.
    std::optional<IntegerRelations> relations;

private:
    void round_plain(const NnueWeights& weights);
    void round_with_linear_path(const NnueWeights& weights);
};

}  // namespace chessrl
