#pragma once

#include <chessrl/models/nnue/detail/integer_relations.hpp>
#include <chessrl/models/nnue/detail/integer_tuples.hpp>

namespace chessrl {

/// The integers that an `nnue` model plays with. docs/export.md explains how they are rounded.
///
/// Each side's accumulator is `hidden_bias` plus the rows of `hidden_weight` for the inputs in its view. Let v be the
/// mover's accumulator and then the other side's, clamped to [0, one], and let w and b be the first `dense` layer's
/// weights and bias for the position's `output_bucket`. Division truncates, >> rounds down, and no sum overflows.
///
///     rest = Σ linear[the mover's inputs] + what the network has of `IntegerRelations` and `IntegerTuples`
///
/// A network that picks its scales:
///
///     deep  = Σ ((v stretch)² >> 16) w
///     score = (deep × output_scale + ((rest + b) << 20) + (1 << 27)) >> 28
///
/// Its mixing units read those x = (v stretch)² >> 16 and then the related units' squares, and add to `rest`:
///
///     unit  = clamp((Σ x mixing.weight + mixing.bias) >> mixing_bits, 0, 4096)
///     rest += Σ (unit² >> 12) × mixing_output >> 12
///
/// Any other multiplies each v by a partner: itself for screlu, `one` for crelu, and for pairwise products the unit
/// half a view further on. With p those products, it adds rest × scale / 51200 to one of these:
///
///     With no later layers:  (Σ p w / qa + b) × scale / (qa qb)
///     With them:             x = (p + 128) >> 8, and then for each layer
///                                y = Σ x w + b
///                                x = clamp((y + 128) >> 8, 0, 256), and for screlu then (x² + 128) >> 8
///                            It is the last y × scale / 65536.
///
/// Each score is then clamped to `max_evaluation`.
struct IntegerNnue {
    struct Dense {
        /// [output buckets, outputs, inputs].
        std::vector<std::int16_t> weight;
        /// [output buckets, outputs].
        std::vector<std::int32_t> bias;
    };

    /// `rest`, and the whole sum of a network that picks its scales, have this many bits after the point.
    static constexpr int linear_bits = 8;
    static constexpr int output_bits = 28;

    /// Throws if a weight does not fit its integer, or if some position could overflow a sum.
    explicit IntegerNnue(const NnueWeights& weights);

    NnueDesign design;
    /// [king buckets * inputs, hidden].
    std::vector<std::int16_t> hidden_weight;
    std::vector<std::int16_t> hidden_bias;
    /// The integer for a unit at 1. It is `qa` unless the network picks its scales.
    std::int16_t one = 0;
    /// The later layers, and last the output.
    std::vector<Dense> dense;

    /// These two are only for a network that picks its scales.
    std::int16_t stretch = 0;
    std::int64_t output_scale = 0;
    /// Empty without mixing units.
    Dense mixing;
    int mixing_bits = 0;
    std::vector<std::int32_t> mixing_output;
    /// What a piece adds from both views, by its input in the mover's. Empty without a linear path.
    std::vector<std::int32_t> linear;
    /// If the network has those parts.
    std::optional<IntegerRelations> relations;
    std::optional<IntegerTuples> tuples;

private:
    void round_by_given_scales(const NnueWeights& weights);
    void round_by_picked_scales(const NnueWeights& weights);
    void round_mixing_units(const NnueWeights& weights);
};

}  // namespace chessrl
