#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/models/networks/detail/actor_critic.hpp>
#include <chessrl/models/networks/detail/layer_graph.hpp>
#include <chessrl/models/networks/detail/sparse_network.hpp>
#include <chessrl/models/nnue/detail/weights.hpp>

#include "core/json.hpp"

namespace chessrl {
namespace {

std::string parse_network_setting(std::string_view text) {
    constexpr std::size_t max_bytes = 1 << 19;
    if (is_layer_graph(text)) return in_context("network", [&] { return compact_layer_graph(text); });
    if (text == SparseNetwork::name) fail("only td trains a programmed network, which it takes as --init");
    std::error_code ignored;
    if (text.find_first_of("./") == std::string_view::npos && !std::filesystem::exists(text, ignored))
        fail("network must be one of {}, or a layer graph's file, not {}", join(network_names(), ", "), quote(text));
    return in_context("network " + quote(text), [&] { return compact_layer_graph(read_file(text, max_bytes)); });
}

std::string short_value(const std::string& value) {
    if (!is_layer_graph(value)) return value;
    return fmt::format("a layer graph with hash {:04x}", std::hash<std::string>()(value) % 0x10000);
}

}  // namespace

Setting network_setting(std::string& field, std::string_view help) {
    return Setting("network", field, network_names(), help).parsed_by(parse_network_setting, "a layer graph's file");
}

Setting tuple_phases_setting(int& field) {
    return {
        "tuple_phases", field, -1, Tuples::max_phases,
        "The value also looks up groups of squares in tables, for this many phases of the game; 0 for no tables; -1 "
        "gives 3, or 0 in a game that has its own patterns, as chess does"};
}

int tuple_phases_for(int setting, std::string_view network, const PieceSquares& game, const Model* init) {
    if (setting >= 0) return setting;
    if (init != nullptr) return design_of(*init).tuple_phases;
    const bool takes_them = network == NnueWeights::architecture || network == actor_critic_name;
    return takes_them && game.relations().patterns == 0 && game.tuples().size() > 0 ? 3 : 0;
}

Setting move_units_setting(int& field) {
    return {"move_units", field, 0, max_actor_critic_width,
            "Units of an actor-critic that score each move from what it does; 0 scores only its two squares"};
}

Setting warmup_setting(int& field) {
    return {"warmup", field, 0, 1'000'000,
            "Updates over which the learning rate rises from zero; an init model raises it"};
}

bool is_trained(const Model& model) {
    const Json recipe = parse_json(model.recipe);
    return !recipe.is_object() || recipe.value("steps", Json()) != 0 || recipe.contains("init_sha256") ||
           model.architecture == SparseNetwork::name;
}

void require_sparse_value_network(const Network& network, std::string_view learner) {
    if (network.encoding().kind != Encoding::Kind::piece_squares) {
        fail("{} trains networks on piece-squares, and the network {} reads {}", learner, network.architecture(),
             network.encoding().name());
    }
}

void detail::check_network_setting(const NetworkSetting& setting, const Network& network, bool from_init) {
    const auto& [name, given, actual, is_named, is_asked_for] = setting;
    // Every network that lacks a part agrees with a setting that asks for none of it.
    if (actual ? given == *actual : given == "0" || given == "false") return;
    const PieceSquares& pieces = network.encoding().pieces;
    if (name == "relations" && pieces.relations().size == 0) {
        if (is_named) fail("relations is true, but {} has none", pieces.game());
        return;
    }
    if (actual && from_init)
        fail("{} is {}, but the init model has {}", name, short_value(given), short_value(*actual));
    if (is_asked_for)
        fail("{} is {}, which does not apply to the network {}", name, short_value(given), network.architecture());
}

}  // namespace chessrl
