#include <chessrl/models/network.hpp>
#include <chessrl/models/nnue/detail/accumulator.hpp>

#include "models/nnue/pair_kernels.hpp"
#include "models/nnue/rounding.hpp"

namespace chessrl {
namespace {

constexpr std::size_t blocks_for(std::size_t lanes) {
    return (lanes + Accumulator::block_size - 1) / Accumulator::block_size;
}

const std::int16_t* lanes_of(const Accumulator::Block* blocks) { return reinterpret_cast<const std::int16_t*>(blocks); }

CHESSRL_INLINE std::int16_t clipped_unit(std::int16_t sum, std::int16_t one) {
    return std::min(std::max<std::int16_t>(sum, 0), one);
}

/// Calls `use(partner)`. There `partner(units, i)` is what the clipped unit i of a view is multiplied by.
CHESSRL_INLINE void with_partners(const NnueDesign& design, std::int16_t one, const auto& use) {
    if (design.activation == UnitActivation::screlu) {
        use([one](const std::int16_t* units, std::size_t i) { return clipped_unit(units[i], one); });
    } else if (design.activation == UnitActivation::crelu) {
        use([one](const std::int16_t* /*units*/, std::size_t /*i*/) { return one; });
    } else {
        use([one, half = design.hidden / 2](const std::int16_t* units, std::size_t i) {
            return clipped_unit(units[i + half], one);
        });
    }
}

/// The sum of each clipped unit times its partner and its weight. With `small_products`, it is taken in narrow
/// integers, which is far quicker.
CHESSRL_INLINE std::int64_t weigh_products(const std::int16_t* units, const auto& partner, const std::int16_t* weights,
                                           std::size_t count, std::int16_t one, bool small_products) {
    constexpr std::size_t run = 256;
    std::int64_t total = 0;
    if (!small_products) {
        for (std::size_t i = 0; i < count; ++i)
            total += std::int64_t{clipped_unit(units[i], one)} * partner(units, i) * weights[i];
        return total;
    }
    for (std::size_t first = 0; first < count; first += run) {
        const std::size_t length = std::min(run, count - first) / Accumulator::block_size * Accumulator::block_size;
        std::int32_t sum = 0;
        for (std::size_t i = 0; i < length; ++i) {
            const std::int16_t unit = clipped_unit(units[first + i], one);
            sum += static_cast<std::int16_t>(unit * weights[first + i]) * partner(units, first + i);
        }
        total += sum;
    }
    return total;
}

}  // namespace

Accumulator::Weights::Weights(const PieceSquares& encoding, IntegerNnue network)
    : integers(std::move(network)),
      max_pieces(encoding.max_pieces()),
      view_blocks(blocks_for(integers.design.hidden)),
      output_blocks(blocks_for(integers.design.view_outputs())) {
    const NnueDesign& design = integers.design;
    const auto append_row = [](const std::vector<std::int16_t>& matrix, std::size_t row, std::size_t width,
                               std::vector<Block>& blocks) {
        blocks.resize(blocks.size() + blocks_for(width));
        std::memcpy(&blocks[blocks.size() - blocks_for(width)], &matrix[row * width], width * sizeof(std::int16_t));
    };
    const auto append_view = [&](const std::vector<std::int16_t>& matrix, std::size_t row, std::vector<Block>& blocks) {
        append_row(matrix, row, &blocks == &output ? design.view_outputs() : design.hidden, blocks);
    };
    const Tuples& tuples = encoding.tuples();
    rows.reserve((design.king_buckets.empty() ? 2 : design.king_buckets.count()) * encoding.inputs() * view_blocks);
    for (std::size_t input = 0; input < design.king_buckets.count() * encoding.inputs(); ++input) {
        append_view(integers.hidden_weight, input, rows);
        if (design.king_buckets.empty()) append_view(integers.hidden_weight, encoding.opposite(input), rows);
        if (!integers.tuples) continue;
        for (const std::size_t seen : {input, encoding.opposite(input)})
            append_row(tuples.digits(), seen, tuples.size(), rows);
    }
    integers.hidden_weight = {};
    for (int view = 0; view < 2; ++view) append_view(integers.hidden_bias, 0, bias);
    if (integers.tuples) bias.resize(bias.size() + 2 * blocks_for(tuples.size()));

    const std::vector<std::int16_t>& first_layer = integers.dense[0].weight;
    for (std::size_t view = 0; view < first_layer.size() / design.view_outputs(); ++view)
        append_view(first_layer, view, output);
    if (design.picks_scales()) {
        for (const std::size_t view : {1, 0}) append_view(first_layer, view, output);
    }
    has_small_products = integers.one <= 255 && std::ranges::all_of(first_layer, [&](int weight) {
                             return std::abs(weight) * integers.one <= INT16_MAX;
                         });

    linear = integers.linear;
    linear.resize(encoding.inputs());

    const std::size_t padding = view_blocks * block_size - design.hidden;
    mixing = {design.mixing_inputs() + 2 * padding, design.mixing_units};
    for (std::size_t unit = 0, next = 0; unit < design.mixing_units; ++unit) {
        for (std::size_t input = 0; input < design.mixing_inputs(); ++input) {
            const std::size_t views_before = (input >= design.hidden ? 1 : 0) + (input >= 2 * design.hidden ? 1 : 0);
            mixing.at(input + views_before * padding, unit) = integers.mixing.weight[next++];
        }
    }
}

template <class Target>
CHESSRL_INLINE int Accumulator::score_with_mixing(std::size_t ply, Color mover, std::int64_t rest) {
    const Weights& weights = *weights_;
    const IntegerNnue& integers = weights.integers;
    const std::size_t view_lanes = weights.view_blocks * block_size;
    const std::int16_t one = one_;
    const std::int16_t stretch = stretch_;
    auto* x = reinterpret_cast<std::int16_t*>(squares_.data());
    for (std::int16_t* next = x; const Color viewer : {mover, !mover}) {
        const std::int16_t* units = lanes_of(&sums_[ply * blocks_ + viewer * weights.view_blocks]);
        for (std::size_t i = 0; i < view_lanes; ++i) next[i] = square_of(units[i], one, stretch);
        next += view_lanes;
    }
    const std::int16_t* direct = lanes_of(weights.output.data());
    std::int32_t deep = 0;
    for (std::size_t i = 0; i < 2 * view_lanes; ++i) deep += x[i] * direct[i];

    const std::size_t units = integers.mixing_output.size();
    std::array<std::int32_t, NnueDesign::max_mixing_units> sums;
    for (std::size_t first = 0; first < units; first += PairMatrix::group)
        weights.mixing.multiply<Target>(x, first, &sums[first]);
    std::array<std::int16_t, NnueDesign::max_mixing_units> squares;
    for (std::size_t unit = 0; unit < units; ++unit)
        squares[unit] = rounding::clipped_square((sums[unit] + integers.mixing.bias[unit]) >> integers.mixing_bits);
    return score_by_picked_scales(deep, rest + rounding::weighed_squares(squares.data(), integers.mixing_output));
}

CHESSRL_INLINE const Accumulator::Block* Accumulator::bucketed_view(const PieceSets& pieces, Color viewer) {
    const Weights& weights = *weights_;
    const std::size_t blocks = weights.view_blocks;
    const std::uint32_t turn = viewer == white ? 0 : 56;
    const std::uint64_t kings = pieces.kinds[chess::king] & pieces.colors[viewer];
    const auto [bucket, flip] =
        weights.integers.design.king_buckets.choose(kings != 0 ? std::countr_zero(kings) ^ turn : 0);
    const std::size_t entry = (bucket * 2 + flip % 2) * 2 + viewer;
    PieceSets& last = bucket_boards_[entry];
    Block* sums = &bucket_sums_[entry * blocks];
    for (const Color color : {white, black}) {
        for (std::uint32_t kind = 0; kind <= chess::king; ++kind) {
            const std::uint64_t now = pieces.kinds[kind] & pieces.colors[color];
            const std::uint32_t plane = bucket * KingBuckets::inputs + ((color == viewer ? 0 : 6) + kind) * 64;
            for (const std::uint32_t square : SetBits(now ^ (last.kinds[kind] & last.colors[color]))) {
                const Block* row = &weights.rows[(plane + (square ^ turn ^ flip)) * blocks];
                (now >> square & 1) != 0 ? apply<+1>(row, sums, blocks) : apply<-1>(row, sums, blocks);
            }
        }
    }
    last = pieces;
    return sums;
}

CHESSRL_INLINE std::int64_t Accumulator::run_layers(const std::array<const Block*, 2>& views, std::size_t bucket) {
    const Weights& weights = *weights_;
    const NnueDesign& design = weights.integers.design;
    const std::size_t view_lanes = weights.output_blocks * block_size;
    const std::int16_t one = one_;
    std::int16_t* x = activations_.data();
    with_partners(design, one, [&](const auto& partner) {
        for (std::size_t view = 0; view < 2; ++view) {
            const std::int16_t* units = lanes_of(views[view]);
            for (std::size_t i = 0; i < view_lanes; ++i) {
                const auto rounded = static_cast<std::uint16_t>(clipped_unit(units[i], one) * partner(units, i) + 128);
                x[view * view_lanes + i] = static_cast<std::int16_t>(rounded >> 8);
            }
        }
    });
    std::size_t inputs = 2 * view_lanes;
    std::int32_t sum = 0;
    for (const IntegerNnue::Dense& layer : weights.integers.dense) {
        const std::int16_t* matrix = x == activations_.data() ? lanes_of(weights.output.data()) : layer.weight.data();
        const std::size_t outputs = layer.bias.size() / design.output_buckets;
        std::int16_t* y = x + inputs;
        for (std::size_t output = 0; output < outputs; ++output) {
            const std::int16_t* row = matrix + (bucket * outputs + output) * inputs;
            sum = layer.bias[bucket * outputs + output];
            for (std::size_t i = 0; i < inputs; ++i) sum += x[i] * row[i];
            const int unit = std::clamp((sum + 128) >> 8, 0, 256);
            y[output] = static_cast<std::int16_t>(
                design.layer_activation == UnitActivation::screlu ? (unit * unit + 128) >> 8 : unit);
        }
        x = y;
        inputs = outputs;
    }
    return sum;
}

CHESSRL_INLINE int Accumulator::score_by_given_scales(std::size_t ply, const PieceSets& pieces, std::size_t count,
                                                      Color mover, std::int64_t rest) {
    const Weights& weights = *weights_;
    const NnueDesign& design = weights.integers.design;
    const std::size_t blocks = weights.view_blocks;
    std::array<const Block*, 2> views{};
    for (std::size_t view = 0; view < 2; ++view) {
        const Color viewer = view == 0 ? mover : !mover;
        views[view] = blocks_ == 0 ? bucketed_view(pieces, viewer) : &sums_[ply * blocks_ + viewer * blocks];
    }
    const std::size_t bucket =
        design.output_buckets > 1 ? output_bucket(count, weights.max_pieces, design.output_buckets) : 0;

    std::int64_t score = rest * design.scale / (score_per_logit << IntegerNnue::linear_bits);
    if (design.layers.empty()) {
        std::int64_t sum = 0;
        with_partners(design, one_, [&](const auto& partner) {
            for (std::size_t view = 0; view < 2; ++view) {
                const Block* row = &weights.output[(2 * bucket + view) * weights.output_blocks];
                sum += weigh_products(lanes_of(views[view]), partner, lanes_of(row), weights.output_blocks * block_size,
                                      one_, weights.has_small_products);
            }
        });
        score += (sum / design.qa + weights.integers.dense[0].bias[bucket]) * design.scale / (design.qa * design.qb);
    } else {
        score += run_layers(views, bucket) * design.scale / 65536;
    }
    return static_cast<int>(std::clamp<std::int64_t>(score, -max_evaluation, max_evaluation));
}

Accumulator::Accumulator(const PieceSquares& encoding, const Model& model, std::size_t depth)
    : weights_(std::make_shared<Weights>(encoding, IntegerNnue(NnueWeights(encoding, model)))),
      unit_blocks_(weights_->integers.design.king_buckets.empty() ? 2 * weights_->view_blocks : 0),
      blocks_(unit_blocks_ == 0 ? 0 : weights_->bias.size()),
      sums_((depth + 1) * blocks_),
      rows_(weights_->rows.data()),
      linear_(weights_->linear.data()),
      one_(weights_->integers.one),
      stretch_(weights_->integers.stretch),
      output_bias_(weights_->integers.dense[0].bias[0]),
      output_scale_(weights_->integers.output_scale) {
    clear();
    const NnueDesign& design = weights_->integers.design;
    if (const auto& relations = weights_->integers.relations) relations_ = &*relations;
    if (const auto& tuples = weights_->integers.tuples) tuples_ = &*tuples;
    squares_.resize(unit_blocks_ + blocks_for(2 * design.related_units));
    if (design.mixing_units > 0 || !design.picks_scales()) {
        score_out_of_line_ = isa::dispatch([]<class Target>(Target) {
            return +[](Accumulator& self, std::size_t ply, const PieceSets& pieces, std::size_t count, Color mover,
                       std::int64_t rest) {
                return Target::call([&self, ply, &pieces, count, mover, rest] {
                    return self.weights_->integers.mixing_output.empty()
                               ? self.score_by_given_scales(ply, pieces, count, mover, rest)
                               : self.score_with_mixing<Target>(ply, mover, rest);
                });
            };
        });
    }
    if (design.picks_scales()) {
        for (const Color mover : {white, black}) output_[mover] = &weights_->output[mover * unit_blocks_];
        return;
    }

    if (!design.layers.empty())
        activations_.resize(2 * weights_->view_blocks * block_size +
                            NnueDesign::max_layers * NnueDesign::max_layer_width + 1);
    if (design.king_buckets.empty()) return;
    bucket_boards_.resize(design.king_buckets.count() * 2 * 2);
    for (std::size_t pair = 0; pair < bucket_boards_.size() / 2; ++pair)
        bucket_sums_.insert(bucket_sums_.end(), weights_->bias.begin(), weights_->bias.end());
}

}  // namespace chessrl
