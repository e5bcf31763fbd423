#include <fmt/ranges.h>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/evaluators/detail/evaluator.hpp>
#include <chessrl/models/nnue/detail/export.hpp>
#include <chessrl/models/nnue/detail/integer_nnue.hpp>

#include <algorithm>

#include "models/nnue/exported_code.hpp"
#include "models/nnue/exported_relations.hpp"

namespace chessrl {
namespace {

/// The keywords of C++, and the other names that a namespace cannot take in a program that includes <cstdint>.
constexpr std::string_view taken_names =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield"
    " compl concept const const_cast consteval constexpr constinit continue contract_assert decltype default delete do"
    " double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable"
    " namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast"
    " requires return short signed sizeof static static_assert static_cast struct switch template this thread_local"
    " throw true try typedef typeid typename typeof union unsigned using virtual void volatile while xor xor_eq"
    " NULL linux main posix std unix ";

void check_namespace(const std::string& name) {
    const std::string lower = lower_case(name);
    if (lower.empty() || lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") != std::string::npos ||
        lower[0] <= '9')
        fail("the namespace {} is not a C++ name", quote(name));
    // The standard library keeps these endings for its types and its macros, and a leading underscore for itself.
    const bool is_reserved = name[0] == '_' || std::ranges::any_of(std::array{"_t", "_MIN", "_MAX", "_WIDTH"},
                                                                   [&](auto ending) { return name.ends_with(ending); });
    if (is_reserved || taken_names.find(" " + name + " ") != std::string_view::npos)
        fail("the namespace {} is a keyword or a reserved name of C++", quote(name));
}

void add_constant(std::string& text, std::string_view name, std::int64_t value) {
    text += fmt::format("inline constexpr int {} = {};\n", name, value);
}

template <class Integer>
void add_array(std::string& text, std::string_view name, const std::vector<Integer>& values) {
    constexpr std::size_t per_line = 24;
    text += fmt::format("alignas(64) inline constexpr std::int{}_t {}[{}] = {{\n", 8 * sizeof(Integer), name,
                        values.size());
    for (std::size_t first = 0; first < values.size(); first += per_line) {
        const std::span line = std::span(values).subspan(first, std::min(per_line, values.size() - first));
        text += fmt::format("{},\n", fmt::join(line, ","));
    }
    text += "};\n";
}

/// Both sides' views of the board, and the first layer.
void add_first_layer(std::string& text, const PieceSquares& encoding, const IntegerNnue& network) {
    const KingBuckets& buckets = network.design.king_buckets;
    std::vector<std::int16_t> black_view;
    std::vector<std::int16_t> bucket_of_king;
    std::vector<std::int16_t> flip_of_king;
    for (std::uint32_t square = 0; square < encoding.squares(); ++square) {
        black_view.push_back(static_cast<std::int16_t>(encoding.opposite(square) % encoding.squares()));
        bucket_of_king.push_back(static_cast<std::int16_t>(buckets.choose(square).bucket));
        flip_of_king.push_back(static_cast<std::int16_t>(buckets.choose(square).flip));
    }
    add_constant(text, "kinds", static_cast<std::int64_t>(encoding.planes() / 2));
    add_constant(text, "squares", std::ssize(black_view));
    add_constant(text, "hidden", std::ssize(network.hidden_bias));
    add_constant(text, "related_units", static_cast<std::int64_t>(network.design.related_units));
    add_constant(text, "one", network.one);
    add_constant(text, "max_score", max_evaluation);
    text += fmt::format("inline constexpr bool has_king_buckets = {};\n", !buckets.empty());
    add_array(text, "black_view", black_view);
    add_array(text, "bucket_of_king", bucket_of_king);
    add_array(text, "flip_of_king", flip_of_king);

    // The tuples' indices are sums over the pieces too, so they get the lanes after the hidden units.
    const std::size_t hidden = network.design.hidden;
    const std::size_t tuples = network.tuples ? encoding.tuples().size() : 0;
    std::vector<std::int16_t> rows;
    for (std::size_t input = 0; input < network.hidden_weight.size() / hidden; ++input) {
        std::copy_n(network.hidden_weight.data() + input * hidden, hidden, std::back_inserter(rows));
        std::copy_n(encoding.tuples().digits().data() + input * tuples, tuples, std::back_inserter(rows));
    }
    std::vector<std::int16_t> bias = network.hidden_bias;
    bias.resize(hidden + tuples);
    add_constant(text, "lanes", std::ssize(bias));
    add_array(text, "hidden_weight", rows);
    add_array(text, "hidden_bias", bias);
}

void add_output_by_given_scales(std::string& text, const PieceSquares& encoding, const IntegerNnue& network) {
    const NnueDesign& design = network.design;
    std::vector<std::int16_t> bucket_of_count;
    for (std::size_t pieces = 0; pieces <= encoding.squares(); ++pieces)
        bucket_of_count.push_back(
            static_cast<std::int16_t>(output_bucket(pieces, encoding.max_pieces(), design.output_buckets)));
    add_constant(text, "view_outputs", static_cast<std::int64_t>(design.view_outputs()));
    text += fmt::format(fmt::runtime(exported_code::partner),
                        exported_code::partners.at(static_cast<std::size_t>(design.activation)));
    add_constant(text, "scale", design.scale);
    add_array(text, "bucket_of_count", bucket_of_count);
    if (design.layers.empty()) {
        add_constant(text, "qb", design.qb);
        add_array(text, "output_weight", network.dense[0].weight);
        add_array(text, "output_bias", network.dense[0].bias);
        const bool narrow = network.one <= 255 && std::ranges::all_of(network.dense[0].weight, [&](int weight) {
                                return std::abs(weight) * network.one <= INT16_MAX;
                            });
        text += fmt::format("inline constexpr bool products_fit_16_bits = {};\n", narrow);
        text += exported_code::direct_output;
        return;
    }
    IntegerNnue::Dense all;
    for (const IntegerNnue::Dense& layer : network.dense) {
        all.weight.insert(all.weight.end(), layer.weight.begin(), layer.weight.end());
        all.bias.insert(all.bias.end(), layer.bias.begin(), layer.bias.end());
    }
    std::vector<std::int32_t> widths(design.layers.begin(), design.layers.end());
    widths.push_back(1);
    add_constant(text, "output_buckets", std::ssize(network.dense.back().bias));
    add_constant(text, "widest", std::max<std::int64_t>(std::ranges::max(widths), 2 * std::ssize(network.hidden_bias)));
    text += fmt::format("inline constexpr bool layers_are_squared = {};\n",
                        design.layer_activation == UnitActivation::screlu);
    add_array(text, "layer_widths", widths);
    add_array(text, "layer_weights", all.weight);
    add_array(text, "layer_biases", all.bias);
    text += exported_code::layered_output;
}

void add_relation_weights(std::string& text, const IntegerRelations& relations) {
    std::vector<std::int16_t> rows;
    for (const IntegerRelations::Row& row : relations.rows) {
        rows.insert(rows.end(), row.sums.begin(), row.sums.end());
        rows.insert(rows.end(), row.differences.begin(), row.differences.end());
    }
    // C++ has no empty arrays, so the related units' biases and output weights follow a zero.
    std::vector<std::int32_t> of_units{0};
    of_units.insert(of_units.end(), relations.unit_bias.begin(), relations.unit_bias.end());
    of_units.insert(of_units.end(), relations.output_weight.begin(), relations.output_weight.end());
    add_constant(text, "linear_bits", relations.linear_bits);
    add_constant(text, "unit_bits", relations.unit_bits);
    add_array(text, "relation_rows", rows);
    add_array(text, "related_weights", of_units);
}

void add_patterns(std::string& text, const IntegerRelations& relations) {
    text += fmt::format("inline constexpr bool has_patterns = {};\n", !relations.pattern_weight.empty());
    if (relations.pattern_weight.empty()) {
        text += exported_code::no_patterns;
        return;
    }
    add_constant(text, "pattern_bits", relations.pattern_bits);
    add_array(text, "pattern_weight", relations.pattern_weight);
    text += exported_code::patterns;
}

void add_tuples(std::string& text, const PieceSquares& encoding, const IntegerNnue& network) {
    if (!network.tuples) {
        text += exported_code::no_tuples;
        return;
    }
    std::vector<std::int16_t> first_phases;
    std::vector<std::int16_t> next_shares;
    for (std::size_t pieces = 0; pieces <= encoding.squares(); ++pieces) {
        const auto [first, next_share] = Tuples::blend(pieces, encoding.max_pieces(), network.design.tuple_phases);
        first_phases.push_back(static_cast<std::int16_t>(first));
        next_shares.push_back(static_cast<std::int16_t>(next_share));
    }
    const std::span weights = network.tuples->weights();
    add_constant(text, "phases", static_cast<std::int64_t>(network.design.tuple_phases));
    add_constant(text, "tuple_bits", network.tuples->bits());
    add_array(text, "first_phase", first_phases);
    add_array(text, "next_phase_share", next_shares);
    add_array(text, "tuple_start", encoding.tuples().starts());
    add_array(text, "tuple_weight", std::vector(weights.begin(), weights.end()));
    text += exported_code::tuples;
}

void add_mixing_units(std::string& text, const IntegerNnue& network) {
    if (network.design.mixing_units == 0) {
        text += exported_code::no_mixing_units;
        return;
    }
    add_constant(text, "mixing_units", std::ssize(network.mixing_output));
    add_constant(text, "mixing_bits", network.mixing_bits);
    add_array(text, "mixing_weight", network.mixing.weight);
    add_array(text, "mixing_bias", network.mixing.bias);
    add_array(text, "mixing_output", network.mixing_output);
    text += exported_code::mixing_units;
}

void add_output_by_picked_scales(std::string& text, const IntegerNnue& network) {
    add_mixing_units(text, network);
    add_constant(text, "stretch", network.stretch);
    add_constant(text, "output_scale", network.output_scale);
    add_constant(text, "output_bias", network.dense[0].bias[0]);
    add_array(text, "output_weight", network.dense[0].weight);
    text += exported_code::output_by_picked_scales;
}

/// The parts that do not go through the first layer.
void add_side_paths(std::string& text, const PieceSquares& encoding, const IntegerNnue& network) {
    add_tuples(text, encoding, network);
    if (network.design.linear_path) add_array(text, "linear_weight", network.linear);
    text += network.design.linear_path ? exported_code::linear_path : exported_code::no_linear_path;
    if (!network.relations) {
        text += exported_code::no_relations;
        return;
    }
    add_relation_weights(text, *network.relations);
    text += exported_code::relation_types;
    if (encoding.game() == "chess") {
        text += exported_code::before_relation_counter;
        text += exported_code::relation_counter();
        text += exported_code::pattern_finder();
        text += exported_code::after_relation_counter;
    } else {
        text += exported_code::own_relation_counter;
    }
    add_patterns(text, *network.relations);
    text += exported_code::relations;
}

}  // namespace

std::string to_header(const NnueWeights& weights, std::string_view name_space) {
    constexpr std::size_t max_weights = std::size_t{1} << 24;
    check_namespace(std::string(name_space));
    const PieceSquares& encoding = weights.encoding;
    if (weights.hidden_weight.size() > max_weights)
        fail("a compiler cannot be expected to read more than {} weights, and this model has {}; use --format bullet",
             max_weights, weights.hidden_weight.size());
    const IntegerNnue network(weights);

    std::string text = fmt::format(fmt::runtime(exported_code::introduction),
                                   fmt::arg("game", one_line(encoding.game())), fmt::arg("namespace", name_space));
    add_first_layer(text, encoding, network);
    text += exported_code::board;
    add_side_paths(text, encoding, network);
    if (network.design.picks_scales()) {
        add_output_by_picked_scales(text, network);
    } else {
        add_output_by_given_scales(text, encoding, network);
    }
    text += exported_code::evaluator;
    return text + fmt::format("\n}}  // namespace {}\n", name_space);
}

}  // namespace chessrl
