#include <chessrl/models/network.hpp>
#include <chessrl/models/nnue/detail/integer_nnue.hpp>

#include <algorithm>
#include <cmath>

#include "models/nnue/rounding.hpp"

namespace chessrl {
namespace {

using namespace rounding;

/// With picked scales, a unit at 1 is stretched to 2^14, so its square's high half is 2^12.
constexpr int stretched_bits = 14;
constexpr int square_bits = 2 * stretched_bits - 16;

std::vector<float> transposed(const std::vector<float>& matrix, std::size_t columns) {
    const std::size_t rows = matrix.size() / columns;
    std::vector<float> turned(matrix.size());
    for (std::size_t i = 0; i < matrix.size(); ++i) turned[i % columns * rows + i / columns] = matrix[i];
    return turned;
}

/// For each hidden unit, the size of its largest weight.
template <class Weight>
std::vector<float> largest_of_each_unit(const std::vector<Weight>& weights, std::size_t hidden) {
    std::vector<float> largest(hidden);
    for (std::size_t row = 0; row < weights.size(); row += hidden) {
        for (std::size_t unit = 0; unit < hidden; ++unit)
            largest[unit] = std::max(largest[unit], std::abs(static_cast<float>(weights[row + unit])));
    }
    return largest;
}

/// No position can take a unit beyond this: its bias, and the largest weight on each of the squares that have the
/// largest.
float reach_of_unit(const IntegerNnue& network, const PieceSquares& encoding, std::size_t unit) {
    const std::size_t hidden = network.design.hidden;
    std::vector<float> by_square(encoding.squares());
    for (std::size_t input = 0; input < network.hidden_weight.size() / hidden; ++input) {
        float& largest = by_square[input % encoding.squares()];
        largest = std::max(largest, std::abs(static_cast<float>(network.hidden_weight[input * hidden + unit])));
    }
    std::ranges::sort(by_square, std::greater());
    float reach = std::abs(static_cast<float>(network.hidden_bias[unit]));
    for (const float weight : std::span(by_square).first(encoding.max_pieces())) reach += weight;
    return reach;
}

/// The limit lets so many of them add up within 32 bits.
std::int32_t to_fixed_score(double logit, std::size_t count = 1) {
    if (!(std::abs(logit) * static_cast<double>(std::max<std::size_t>(count, 64)) <= 32768)) refuse_weights();
    return static_cast<std::int32_t>(std::lround(logit * (score_per_logit << IntegerNnue::linear_bits)));
}

}  // namespace

IntegerNnue::IntegerNnue(const NnueWeights& weights) : design(weights.design) {
    design.picks_scales() ? round_by_picked_scales(weights) : round_by_given_scales(weights);
    const PieceSquares& encoding = weights.encoding;
    for (std::size_t input = 0; input < weights.linear_weight.size(); ++input)
        linear.push_back(to_fixed_score(
            static_cast<double>(weights.linear_weight[input]) - weights.linear_weight[encoding.opposite(input)],
            encoding.max_pieces()));
    if (design.relations) relations.emplace(weights);
    if (design.tuple_phases > 0) tuples.emplace(weights);
    if (design.mixing_units > 0) round_mixing_units(weights);
}

void IntegerNnue::round_mixing_units(const NnueWeights& weights) {
    static_assert(square_bits == one_bits);
    const std::size_t inputs = design.mixing_inputs();
    const std::vector<float> rows = transposed(weights.mixing.weight, design.mixing_units);
    mixing_bits = 14;
    for (std::size_t unit = 0; unit < design.mixing_units; ++unit) {
        double reach = std::abs(weights.mixing.bias[unit]);
        for (const double weight : std::span(rows).subspan(unit * inputs, inputs)) {
            reach += std::abs(weight);
            mixing_bits = bits_that_fit(std::abs(weight), INT16_MAX - 1, mixing_bits);
        }
        mixing_bits = bits_that_fit(reach, (INT32_MAX >> one_bits) - static_cast<double>(inputs), mixing_bits);
    }
    mixing = {shifted_to_integers(rows, mixing_bits),
              scaled_to_integers<std::int32_t>(weights.mixing.bias, 1 << (mixing_bits + one_bits))};
    mixing_output = scaled_to_integers<std::int32_t>(weights.mixing_output, score_per_logit << linear_bits);
}

void IntegerNnue::round_by_given_scales(const NnueWeights& weights) {
    const double qa = design.qa;
    one = static_cast<std::int16_t>(design.qa);
    hidden_weight = scaled_to_integers<std::int16_t>(weights.hidden_weight, qa);
    hidden_bias = scaled_to_integers<std::int16_t>(weights.hidden_bias, qa);
    const auto pieces = static_cast<float>(weights.encoding.max_pieces());
    for (std::size_t unit = 0; const float largest : largest_of_each_unit(hidden_weight, design.hidden)) {
        const bool is_surely_safe = largest * pieces + std::abs(static_cast<float>(hidden_bias[unit])) <= INT16_MAX;
        if (!is_surely_safe && reach_of_unit(*this, weights.encoding, unit) > INT16_MAX) refuse_weights();
        ++unit;
    }

    for (const NnueWeights::Dense& layer : weights.dense) {
        double weight_scale = design.qb;
        double bias_scale = qa * design.qb;
        if (!design.layers.empty()) {
            // Each sum has 16 bits after the point. The first layer's inputs are qa² / 256 at 1, and the others' 256.
            weight_scale = dense.empty() ? (1 << 24) / (qa * qa) : 256;
            bias_scale = 1 << 16;
        }
        dense.push_back({scaled_to_integers<std::int16_t>(transposed(layer.weight, layer.bias.size()), weight_scale),
                         scaled_to_integers<std::int32_t>(layer.bias, bias_scale)});
        const std::size_t inputs = layer.weight.size() / layer.bias.size();
        for (std::size_t output = 0; !design.layers.empty() && output < layer.bias.size(); ++output) {
            std::int64_t reach = std::abs(dense.back().bias[output]) + std::int64_t{128};
            for (const int weight : std::span(dense.back().weight).subspan(output * inputs, inputs))
                reach += 256 * std::abs(weight);
            if (reach > INT32_MAX) refuse_weights();
        }
    }
}

/// The scales are powers of two, chosen for each model so that no position can overflow a sum.
void IntegerNnue::round_by_picked_scales(const NnueWeights& weights) {
    const PieceSquares& encoding = weights.encoding;
    float largest_sum = 0;
    for (std::size_t unit = 0; const float largest : largest_of_each_unit(weights.hidden_weight, design.hidden))
        largest_sum = std::max(
            largest_sum, largest * static_cast<float>(encoding.max_pieces()) + std::abs(weights.hidden_bias[unit++]));
    const int unit_bits = bits_that_fit(largest_sum, INT16_MAX - std::max(64, encoding.board().max_pieces), 10);
    one = static_cast<std::int16_t>(1 << unit_bits);
    stretch = static_cast<std::int16_t>(1 << (stretched_bits - unit_bits));
    hidden_weight = shifted_to_integers(weights.hidden_weight, unit_bits);
    hidden_bias = shifted_to_integers(weights.hidden_bias, unit_bits);

    const NnueWeights::Dense& output = weights.dense[0];
    double total = 0;
    double largest = 0;
    for (const double weight : output.weight) {
        total += std::abs(weight);
        largest = std::max(largest, std::abs(weight));
    }
    const int bits_for_each = bits_that_fit(largest, INT16_MAX - 1, output_bits - square_bits);
    const int weight_bits =
        bits_that_fit(total, (INT32_MAX >> square_bits) - static_cast<double>(design.hidden), bits_for_each);
    output_scale = std::int64_t{score_per_logit} << (output_bits - square_bits - weight_bits);

    dense.push_back({shifted_to_integers(output.weight, weight_bits), {to_fixed_score(output.bias[0])}});
}

}  // namespace chessrl
