// bullet's quantised.bin: little-endian 16-bit integers with no header, padded to a multiple of 64 bytes.

#include <chessrl/games/chess/chess.hpp>
#include <chessrl/models/nnue/detail/export.hpp>
#include <chessrl/models/nnue/detail/integer_nnue.hpp>

#include <cstring>

namespace chessrl {
namespace {

constexpr std::size_t bullet_alignment = 64;
/// bullet repeats this to pad a file. Its older versions pad with zeros, or not at all.
constexpr std::string_view bullet_padding = "bullet";

/// Without padding.
std::size_t bullet_bytes(const NnueDesign& design, std::size_t hidden) {
    const std::size_t rows = design.king_buckets.count() * KingBuckets::inputs + 1 + 2 * design.output_buckets;
    return sizeof(std::int16_t) * (rows * hidden + design.output_buckets);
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
    const std::size_t hidden = bytes.size() / per_unit;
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
std::string usual_shapes(std::string_view bytes) {
    std::vector<std::string> fitting;
    NnueDesign other;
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
        const std::string others = usual_shapes(bytes);
        fail("its {} bytes do not fit {}; {}", bytes.size(),
             shape_text(design.hidden > 0 ? std::to_string(design.hidden) : "any number of", design),
             others.empty() ? "it is truncated, or has another layout" : "they would fit " + others);
    }
    if (design.hidden != 0 || is_usual_width(hidden)) return hidden;
    if (const std::string others = usual_shapes(bytes); !others.empty()) {
        fail("its {} bytes would fit {}, and also the unlikely {}; give the buckets, or --hidden {} if that is right",
             bytes.size(), others, shape_text(std::to_string(hidden), design), hidden);
    }
    return hidden;
}

}  // namespace

std::string to_bullet(const NnueWeights& weights) {
    const NnueDesign& design = weights.design;
    if (weights.encoding.game() != Chess::name)
        fail("bullet's layout is for chess, and this model plays {}; use --format header", weights.encoding.game());
    if (!design.is_plain()) {
        fail("bullet's layout has no place for this model's {}; use --format header, or train nnue --preset plain",
             !design.linear_path ? "relations"
             : design.relations  ? "linear path and relations"
                                 : "linear path");
    }
    if (!design.layers.empty())
        fail("engines agree on no layout for layers after the first, which this model has; use --format header");

    const IntegerNnue network(weights);
    std::vector<std::int16_t> output_bias;
    for (const std::int32_t bias : network.dense[0].bias) {
        if (std::abs(bias) > INT16_MAX)
            fail("the output's bias times qa and qb is {}, which does not fit 16 bits; give a lower --qb", bias);
        output_bias.push_back(static_cast<std::int16_t>(bias));
    }
    std::string bytes;
    for (const auto* part :
         {&network.hidden_weight, &network.hidden_bias, &network.dense[0].weight, &std::as_const(output_bias)})
        bytes.append(reinterpret_cast<const char*>(part->data()), part->size() * sizeof(std::int16_t));
    return bytes + padding_after(bytes.size());
}

NnueWeights from_bullet(std::string_view bytes, NnueDesign design) {
    const std::size_t hidden = checked_width(bytes, design);
    design.hidden = hidden;
    design.linear_path = false;
    if (!design.layers.empty()) fail("bullet's layout has no layers after the first");
    NnueWeights weights(PieceSquares::of<Chess>(), design);

    const auto take = [&](double scale) {
        std::int16_t value = 0;
        std::memcpy(&value, bytes.data(), sizeof value);
        bytes.remove_prefix(sizeof value);
        return static_cast<float>(value / scale);
    };
    for (float& weight : weights.hidden_weight) weight = take(design.qa);
    for (float& bias : weights.hidden_bias) bias = take(design.qa);
    // The file has each bucket's output weights together, and the model each input's.
    NnueWeights::Dense& output = weights.dense[0];
    for (std::size_t bucket = 0; bucket < design.output_buckets; ++bucket) {
        for (std::size_t input = 0; input < 2 * hidden; ++input)
            output.weight[input * design.output_buckets + bucket] = take(design.qb);
    }
    for (float& bias : output.bias) bias = take(1.0 * design.qa * design.qb);
    in_context("it is no network in this layout", [&] { std::ignore = IntegerNnue(weights); });
    return weights;
}

}  // namespace chessrl
