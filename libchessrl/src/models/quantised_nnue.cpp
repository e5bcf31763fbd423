#include <chessrl/models/nnue.hpp>
#include <chessrl/models/quantised_nnue.hpp>

#include <cmath>

namespace chessrl {
namespace {

/// To nearest, by the float adder, for |x| < 2^22.
std::int16_t round_to_lane(float x) { return static_cast<std::int16_t>((x + 12582912.0F) - 12582912.0F); }

std::int16_t* lanes_of(std::vector<QuantisedNnue::Block>& blocks) {
    return reinterpret_cast<std::int16_t*>(blocks.data());
}

/// The most bits, up to `most`, by which `largest` can be scaled and stay within `limit`.
int bits_that_fit(double largest, double limit, int most) {
    for (int bits = most; bits >= 0; --bits) {
        if (largest * (1 << bits) <= limit) return bits;
    }
    fail("the model's weights are too large to play in integers");
}

/// No position can take a hidden unit's sum beyond this.
float largest_unit(const NnueWeights& weights, const PieceSquares& encoding) {
    std::vector<float> largest(weights.hidden);
    for (std::size_t input = 0; input < encoding.inputs(); ++input) {
        const float* row = &weights.hidden_weight[input * weights.hidden];
        for (std::size_t unit = 0; unit < weights.hidden; ++unit)
            largest[unit] = std::max(largest[unit], std::abs(row[unit]));
    }
    for (std::size_t unit = 0; unit < weights.hidden; ++unit) {
        largest[unit] = largest[unit] * static_cast<float>(encoding.max_pieces()) + std::abs(weights.hidden_bias[unit]);
    }
    return std::ranges::max(largest);
}

}  // namespace

QuantisedNnue::QuantisedNnue(const PieceSquares& encoding, const Model& model) {
    const NnueWeights weights(encoding, model);
    const std::size_t hidden = weights.hidden;
    blocks_ = 2 * ((hidden + block_size - 1) / block_size);
    const std::size_t view_lanes = blocks_ / 2 * block_size;

    const int unit_bits = bits_that_fit(largest_unit(weights, encoding), INT16_MAX - 64, 10);
    one_ = static_cast<std::int16_t>(1 << unit_bits);
    stretch_ = static_cast<std::int16_t>(1 << (stretched_bits - unit_bits));

    double total = 0;
    double largest = 0;
    for (const double weight : weights.output_weight) {
        total += std::abs(weight);
        largest = std::max(largest, std::abs(weight));
    }
    const int weight_bits = bits_that_fit(total, (INT32_MAX >> square_bits) - static_cast<double>(hidden),
                                          bits_that_fit(largest, INT16_MAX - 1, output_bits - square_bits));
    output_scale_ = std::int64_t{score_per_logit} << (output_bits - square_bits - weight_bits);

    const auto to_views = [&](const float* white_view, const float* black_view, int bits, std::int16_t* lanes) {
        const auto scale = static_cast<float>(1 << bits);
        for (std::size_t unit = 0; unit < hidden; ++unit) lanes[unit] = round_to_lane(white_view[unit] * scale);
        for (std::size_t unit = 0; unit < hidden; ++unit)
            lanes[view_lanes + unit] = round_to_lane(black_view[unit] * scale);
    };
    const auto to_fixed_score = [](double logit) {
        bits_that_fit(std::abs(logit), 512, 0);  // so that 64 of them add up within 32 bits
        return static_cast<std::int32_t>(std::lround(logit * (score_per_logit << linear_bits)));
    };

    rows_.resize(encoding.inputs() * blocks_);
    for (std::size_t input = 0; input < encoding.inputs(); ++input) {
        const std::size_t opposite = encoding.opposite(input);
        to_views(&weights.hidden_weight[input * hidden], &weights.hidden_weight[opposite * hidden], unit_bits,
                 lanes_of(rows_) + input * 2 * view_lanes);
        linear_.push_back(
            to_fixed_score(static_cast<double>(weights.linear_weight[input]) - weights.linear_weight[opposite]));
    }
    bias_.resize(blocks_);
    to_views(weights.hidden_bias.data(), weights.hidden_bias.data(), unit_bits, lanes_of(bias_));
    for (const Color mover : {white, black}) {
        output_[mover].resize(blocks_);
        to_views(&weights.output_weight[mover * hidden], &weights.output_weight[(1 - mover) * hidden], weight_bits,
                 lanes_of(output_[mover]));
    }
    output_bias_ = to_fixed_score(weights.output_bias[0]);

    const std::size_t count = weights.relations_early.size();
    for (const Color mover : {white, black}) {
        const auto for_white = [&](float logit) {
            bits_that_fit(std::abs(logit), 8, 0);  // so that a board's counts add up within what is left of 32 bits
            return to_fixed_score(mover == white ? logit : -logit);
        };
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t at = (i + mover * count / 2) % count;
            relations_[mover].push_back(
                weight_pair(for_white(weights.relations_early[at]), for_white(weights.relations_late[at])));
        }
    }
}

}  // namespace chessrl
