// bullet's quantised.bin: little-endian numbers with no header, padded to a multiple of 64 bytes.

#include <chessrl/games/chess/chess.hpp>
#include <chessrl/models/nnue/detail/export.hpp>
#include <chessrl/models/nnue/detail/integer_nnue.hpp>

#include <cmath>

namespace chessrl {
namespace {

constexpr std::size_t bullet_alignment = 64;
/// bullet repeats this to pad a file. Its older versions pad with zeros, or not at all.
constexpr std::string_view bullet_padding = "bullet";

/// Calls `visit(values, a number of the type that the file has for them, their scale, outputs)` for each part in the
/// file's order. `outputs` is the columns of a matrix that follows the `BucketOrder`, and else 1. With later layers, it
/// is the layout of bullet's own example of such a network.
void for_each_bullet_part(auto& weights, const auto& visit) {
    const NnueDesign& design = weights.design;
    visit(weights.hidden_weight, std::int16_t{}, design.qa, 1);
    visit(weights.hidden_bias, std::int16_t{}, design.qa, 1);
    for (auto& layer : weights.dense) {
        const std::size_t outputs = layer.bias.size();
        if (design.layers.empty()) {
            visit(layer.weight, std::int16_t{}, design.qb, outputs);
            visit(layer.bias, std::int16_t{}, 1.0 * design.qa * design.qb, 1);
            continue;
        }
        &layer == weights.dense.data() ? visit(layer.weight, std::int8_t{}, design.qb, outputs)
                                       : visit(layer.weight, float{}, 1, outputs);
        visit(layer.bias, float{}, 1, 1);
    }
}

/// Where the model has the number that comes at this place of a part.
std::size_t index_in_model(std::size_t place, std::size_t size, std::size_t outputs, BucketOrder order) {
    const std::size_t inputs = size / outputs;
    return order == BucketOrder::inner ? place : place % inputs * outputs + place / inputs;
}

/// Without padding.
std::size_t bullet_bytes(const NnueDesign& design, std::size_t hidden) {
    const std::size_t first_layer = 2 * (design.king_buckets.count() * KingBuckets::inputs + 1) * hidden;
    const std::size_t units = design.is_pairwise() ? hidden : 2 * hidden;
    if (design.layers.empty()) return first_layer + 2 * (units + 1) * design.output_buckets;
    std::size_t of_bucket = 0;
    for (bool is_first = true; const auto& [inputs, outputs] : design.dense_sizes())
        of_bucket += (sizeof(float) + (std::exchange(is_first, false) ? units : sizeof(float) * inputs)) * outputs;
    return first_layer + of_bucket * design.output_buckets;
}

std::string padding_after(std::size_t size) {
    std::string padding;
    while ((size + padding.size()) % bullet_alignment != 0)
        padding += bullet_padding[padding.size() % bullet_padding.size()];
    return padding;
}

/// The hidden units that a file of this size has with the design's buckets, or 0 if no number fits.
std::size_t hidden_units_in(std::string_view bytes, const NnueDesign& design) {
    const std::size_t per_unit = bullet_bytes(design, 1) - bullet_bytes(design, 0);
    const std::size_t hidden = (bytes.size() - std::min(bytes.size(), bullet_bytes(design, 0))) / per_unit;
    const std::size_t size = bullet_bytes(design, hidden);
    if (size > bytes.size()) return 0;
    const std::string_view rest = bytes.substr(size);
    const std::string padding = padding_after(size);
    // Weights in the place of the padding mean other buckets, unless the caller has given this very size.
    const bool padded =
        rest.size() == padding.size() &&
        (rest == padding || rest.find_first_not_of('\0') == std::string_view::npos || hidden == design.hidden);
    return rest.empty() || padded ? hidden : 0;
}

/// Engines work on their units in vectors, so they have a multiple of 8. Only toys have fewer.
bool is_usual_width(std::size_t hidden) { return hidden > 0 && hidden % 8 == 0; }

std::string shape_text(const std::string& hidden, const NnueDesign& design) {
    return fmt::format("{} units with {} king and {} output buckets", hidden, design.king_buckets.count(),
                       design.output_buckets);
}

/// The shapes of a usual width that a file fits, in words. Empty if there is none.
std::string usual_shapes(std::string_view bytes, NnueDesign other) {
    std::vector<std::string> fitting;
    for (const int king_buckets : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 32, 64}) {
        std::vector<int> table(64);
        for (int square = 0; square < 64; ++square) table[square] = square % king_buckets;
        other.king_buckets = KingBuckets(table);
        for (other.output_buckets = 1; other.output_buckets <= max_output_buckets; ++other.output_buckets) {
            const std::size_t hidden = hidden_units_in(bytes, other);
            if (is_usual_width(hidden)) fitting.push_back(shape_text(std::to_string(hidden), other));
        }
    }
    return join(fitting, ", or ");
}

/// The hidden units of a file with the design's buckets. Throws if none fit, or if other buckets are far likelier.
std::size_t checked_width(std::string_view bytes, const NnueDesign& design) {
    const std::size_t hidden = hidden_units_in(bytes, design);
    if (hidden == 0 || (design.hidden != 0 && design.hidden != hidden)) {
        const std::string others = usual_shapes(bytes, design);
        fail("its {} bytes do not fit {}; {}", bytes.size(),
             shape_text(design.hidden > 0 ? std::to_string(design.hidden) : "any number of", design),
             others.empty() ? "it is truncated, or has another layout" : "they would fit " + others);
    }
    if (design.hidden != 0 || is_usual_width(hidden)) return hidden;
    if (const std::string others = usual_shapes(bytes, design); !others.empty()) {
        fail("its {} bytes would fit {}, and also the unlikely {}; give the buckets, or --hidden {} if that is right",
             bytes.size(), others, shape_text(std::to_string(hidden), design), hidden);
    }
    return hidden;
}

NnueWeights read_bullet(std::string_view bytes, NnueDesign design, BucketOrder order) {
    design.hidden = checked_width(bytes, design);
    design.linear_path = false;
    NnueWeights weights(PieceSquares::of<Chess>(), design);
    for_each_bullet_part(weights, [&](std::vector<float>& values, auto number, double scale, std::size_t outputs) {
        for (std::size_t place = 0; place < values.size(); ++place) {
            bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
            bytes.remove_prefix(sizeof number);
            values[index_in_model(place, values.size(), outputs, order)] = static_cast<float>(number / scale);
        }
    });
    return weights;
}

}  // namespace

std::string to_bullet(const NnueWeights& weights, BucketOrder order) {
    const NnueDesign& design = weights.design;
    if (weights.encoding.game() != Chess::name)
        fail("bullet's layout is for chess, and this model plays {}; use --format header", weights.encoding.game());
    if (!design.is_plain()) {
        fail("bullet's layout has no place for this model's {}; use --format header, or train with --form plain",
             !design.linear_path ? "relations"
             : design.relations  ? "linear path and relations"
                                 : "linear path");
    }

    std::ignore = IntegerNnue(weights);  // it refuses a first layer whose sums could overflow
    std::string bytes;
    for_each_bullet_part(
        weights, [&]<class Number>(const std::vector<float>& values, Number, double scale, std::size_t outputs) {
            for (std::size_t place = 0; place < values.size(); ++place) {
                double value = values[index_in_model(place, values.size(), outputs, order)];
                if constexpr (std::is_integral_v<Number>) {
                    value = std::round(value * scale);
                    if (std::abs(value) > std::numeric_limits<Number>::max())
                        fail(
                            "a weight or bias after the first layer rounds to {}, which does not fit {} bits; give a "
                            "lower --qb",
                            value, 8 * sizeof(Number));
                }
                const auto number = static_cast<Number>(value);
                bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
            }
        });
    return bytes + padding_after(bytes.size());
}

NnueWeights from_bullet(std::string_view bytes, NnueDesign design, BucketOrder order) {
    NnueWeights weights = read_bullet(bytes, std::move(design), order);
    in_context("it is no network in this layout", [&] { std::ignore = IntegerNnue(weights); });
    return weights;
}

BucketOrder likely_bucket_order(std::string_view bytes, const NnueDesign& design) {
    const auto disagreement = [&](BucketOrder order) {
        const std::vector<float> weights = read_bullet(bytes, design, order).dense.back().weight;
        double sum = 0;
        for (std::size_t i = 1; i < weights.size(); ++i)
            sum += i % design.output_buckets == 0 ? 0 : std::abs(weights[i] - weights[i - 1]);
        return sum;
    };
    // The buckets of later layers have units of their own, so their weights have nothing in common.
    const bool is_inner =
        design.layers.empty() && disagreement(BucketOrder::inner) < 0.7 * disagreement(BucketOrder::outer);
    return is_inner ? BucketOrder::inner : BucketOrder::outer;
}

}  // namespace chessrl
