#include "models/networks/graph_description.hpp"

#include <chessrl/core/settings.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>
#include <chessrl/models/networks/detail/layer_graph.hpp>

#include "core/json.hpp"

namespace chessrl {
namespace {

using LayerType = LayerDescription::Type;

struct LayerRule {
    std::string_view name;
    /// The options that it takes beside its name, type and inputs.
    std::string_view options;
    std::size_t least_inputs = 1;
    std::size_t most_inputs = 1;
};

/// In the order of `LayerDescription::Type`.
constexpr std::array<LayerRule, 20> layer_rules{{
    {"sparse", "outputs activation bias king_buckets gain fan_in"},
    {"dense", "outputs activation bias buckets gain fan_in"},
    {"conv", "outputs activation size norm add gain fan_in scale"},
    {"add", "factors activation", 1, 64},
    {"multiply", "", 2, 2},
    {"concat", "", 2, 64},
    {"slice", "first outputs"},
    {"pool", ""},
    {"squeeze_excite", "outputs"},
    {"batch_norm", "activation scale"},
    {"layer_norm", "activation scale"},
    {"activation", "activation"},
    {"relations", ""},
    {"related", "outputs activation gain fan_in"},
    {"patterns", ""},
    {"tuples", "phases"},
    {"moves", "outputs activation gain fan_in"},
    {"value", "form"},
    {"square_policy", "", 2, 3},
    {"cell_policy", "outputs"},
}};

constexpr std::array<std::pair<std::string_view, Activation>, 6> graph_activation_names{
    {{"identity", Activation::identity},
     {"relu", Activation::relu},
     {"clipped_relu", Activation::clipped_relu},
     {"squared_clipped_relu", Activation::squared_clipped_relu},
     {"tanh", Activation::tanh},
     {"sigmoid", Activation::sigmoid}}};

const LayerRule& rule_of(const LayerDescription& layer) { return layer_rules[static_cast<std::size_t>(layer.type)]; }

bool takes(const LayerDescription& layer, std::string_view option) {
    return std::ranges::count(split_words(rule_of(layer).options), option) > 0;
}

std::string text_of_option(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

/// The index of a value among some words.
std::size_t choice_of(std::string_view option, const Json& value, const std::vector<std::string>& choices) {
    std::string chosen;
    Setting(option, chosen, choices, "").assign(text_of_option(value));
    return std::ranges::find(choices, chosen) - choices.begin();
}

/// Reads one layer, whose earlier ones are in `graph` already.
class LayerReader {
public:
    LayerReader(const GraphDescription& graph, LayerDescription& layer) : graph_(graph), layer_(layer) {}

    void read(const Json& json) {
        if (!json.is_object() || !json.contains("type")) fail(R"(a layer is an object with a "type")");
        read_name_and_type(json);
        if (json.contains("input") && json.contains("inputs")) fail("it has both input and inputs");
        for (const auto& option : json.items()) {
            if (option.key() != "name" && option.key() != "type") read_option(option.key(), option.value());
        }
        if (layer_.inputs.empty()) layer_.inputs.push_back(usual_input());
        const LayerRule& rule = rule_of(layer_);
        if (layer_.inputs.size() < rule.least_inputs || layer_.inputs.size() > rule.most_inputs)
            fail("it has {} inputs, and takes from {} to {}", layer_.inputs.size(), rule.least_inputs,
                 rule.most_inputs);
        if (layer_.type == LayerType::cell_policy && layer_.outputs == 0) layer_.outputs = 32;
        if (takes(layer_, "outputs") && layer_.outputs == 0) fail("it needs a number of outputs");
        if (layer_.type == LayerType::add && !json.contains("factors")) layer_.factors.assign(layer_.inputs.size(), 1);
        if (layer_.type == LayerType::add && layer_.factors.size() != layer_.inputs.size())
            fail("it needs one factor for each input");
        if (layer_.type == LayerType::conv && json.contains("scale") && !layer_.normalised)
            fail("scale applies only with a norm");
    }

private:
    [[nodiscard]] std::span<const LayerDescription> earlier() const {
        return std::span(graph_.layers).first(graph_.layers.size() - 1);
    }

    void read_name_and_type(const Json& json) {
        if (json.contains("name")) layer_.name = text_of_option(json["name"]);
        std::vector<std::string> types;
        types.reserve(layer_rules.size());
        for (const LayerRule& rule : layer_rules) types.emplace_back(rule.name);
        layer_.type = static_cast<LayerType>(choice_of("type", json["type"], types));
        if (!json.contains("name")) layer_.name = fmt::format("{}{}", rule_of(layer_).name, graph_.layers.size());

        const auto is_plain = [](unsigned char c) {
            return (c < 128 && std::isalnum(c) != 0) || c == '_' || c == '.' || c == '-';
        };
        if (layer_.name.empty() || layer_.name.size() > 64 || !std::ranges::all_of(layer_.name, is_plain))
            fail("a name is from 1 to 64 letters, digits, dots, hyphens and underscores");
        // A checkpoint keeps the names that start with `state.` for itself.
        if (layer_.name == "input" || (layer_.name + ".").starts_with("state.")) fail("that name is reserved");
        if (std::ranges::count(earlier(), layer_.name, &LayerDescription::name) > 0)
            fail("an earlier layer has that name");
    }

    /// The encoded position for the layers that can read nothing else, and otherwise the last layer that is not a head.
    [[nodiscard]] std::size_t usual_input() const {
        if (layer_.reads_sparse_input()) return LayerDescription::position;
        for (std::size_t index = earlier().size(); index-- > 0;) {
            if (!earlier()[index].is_head()) return index;
        }
        return LayerDescription::position;
    }

    [[nodiscard]] std::size_t index_of(const Json& name) const {
        const std::string text = text_of_option(name);
        if (text == "input") return LayerDescription::position;
        const auto found = std::ranges::find(earlier(), text, &LayerDescription::name);
        if (found == earlier().end()) fail("no earlier layer is called {}", quote(text));
        if (found->is_head()) fail("{} is a head, and no layer can read a head", quote(text));
        return found - earlier().begin();
    }

    void read_option(const std::string& key, const Json& value) {
        const Json list = value.is_array() ? value : Json::array({value});
        if (key == "input" || key == "inputs") {
            for (const Json& name : list) layer_.inputs.push_back(index_of(name));
        } else if (!takes(layer_, key)) {
            fail("it has no option {}; its options are name type inputs {}", quote(key), rule_of(layer_).options);
        } else if (key == "add") {
            layer_.residual = index_of(value);
        } else if (key == "factors") {
            for (const Json& item : list) {
                double factor = 0;
                Setting("a factor", factor, -1e6, 1e6, "").assign(text_of_option(item));
                layer_.factors.push_back(static_cast<float>(factor));
            }
        } else {
            read_plain_option(key, value);
        }
    }

    void read_plain_option(const std::string& key, const Json& value) {
        if (key == "activation") {
            std::vector<std::string> names;
            names.reserve(graph_activation_names.size());
            for (const auto& [name, activation] : graph_activation_names) names.emplace_back(name);
            layer_.activation = graph_activation_names[choice_of(key, value, names)].second;
        } else if (key == "norm") {
            layer_.normalised = choice_of(key, value, {"none", "batch"}) == 1;
        } else if (key == "form") {
            layer_.tanh_form = choice_of(key, value, {"logit", "tanh"}) == 1;
        } else if (key == "size") {
            layer_.size = choice_of(key, value, {"1", "3"}) == 0 ? 1 : 3;
        } else if (key == "king_buckets") {
            layer_.king_buckets = KingBuckets::parse(text_of_option(value));
        } else if (key == "outputs" && value == "places") {
            layer_.outputs = LayerDescription::one_for_each_place;
        } else {
            constexpr int most = LayerDescription::max_outputs;
            assign({{"outputs", layer_.outputs, 1, most, ""},
                    {"bias", layer_.bias, ""},
                    {"buckets", layer_.buckets, 1, max_output_buckets, ""},
                    {"first", layer_.first, 0, 1 << 20, ""},
                    {"gain", layer_.gain, 0, 100, ""},
                    {"fan_in", layer_.fan_in, 1, 1 << 20, ""},
                    {"phases", layer_.phases, 2, Tuples::max_phases, ""},
                    {"scale", layer_.scale, -100, 100, ""}},
                   {{key, text_of_option(value)}});
        }
    }

    const GraphDescription& graph_;
    LayerDescription& layer_;
};

void check_heads_and_dead_ends(const GraphDescription& graph) {
    std::vector<bool> is_read(graph.layers.size());
    std::array<int, 2> heads{};
    for (std::size_t index = 0; const LayerDescription& layer : graph.layers) {
        std::vector<std::size_t> sources = layer.inputs;
        if (layer.residual) sources.push_back(*layer.residual);
        for (const std::size_t source : sources) {
            if (source != LayerDescription::position) is_read[source] = true;
        }
        if (layer.is_head() && ++heads[layer.is_policy() ? 1 : 0] > 1)
            fail("{}: a network has only one such head", graph.label(index));
        ++index;
    }
    if (heads[0] == 0) fail(R"(the network has no layer of type "value")");
    for (std::size_t index = 0; index < graph.layers.size(); ++index) {
        if (!is_read[index] && !graph.layers[index].is_head()) fail("{}: no later layer reads it", graph.label(index));
    }
}

}  // namespace

GraphDescription::GraphDescription(std::string_view json) {
    const Json root = parse_json(json);
    if (!root.is_object() || !root.contains("layers") || !root["layers"].is_array())
        fail(R"(a layer graph is an object with a list of "layers")");
    for (const auto& entry : root.items()) {
        if (entry.key() != "layers" && entry.key() != "encoding" && entry.key() != "views")
            fail("a layer graph has no key {}; its keys are encoding, views and layers", quote(entry.key()));
    }
    if (root["layers"].size() > max_layers) fail("a layer graph has at most {} layers", max_layers);
    for (const Json& item : root["layers"]) {
        LayerDescription& layer = layers.emplace_back();
        try {
            LayerReader(*this, layer).read(item);
        } catch (const Error& error) {
            fail("{}: {}", label(layers.size() - 1), error.what());
        }
    }
    check_heads_and_dead_ends(*this);

    encoding = layers[0].type == LayerType::sparse ? PieceSquares::name : "planes";
    if (root.contains("encoding")) encoding = lower_case(trim(text_of_option(root["encoding"])));
    view_of_encoding(encoding);  // throws if it is unknown
    if (root.contains("views")) Setting("views", views, 1, 2, "").assign(text_of_option(root["views"]));
}

std::string GraphDescription::label(std::size_t index) const {
    const std::string& name = layers[index].name;
    return fmt::format("layer {}{}", index + 1, name.empty() ? "" : " " + quote(name));
}

bool GraphDescription::has_policy() const { return std::ranges::any_of(layers, &LayerDescription::is_policy); }

bool GraphDescription::reads_move_facts() const {
    return std::ranges::count(layers, LayerType::moves, &LayerDescription::type) > 0;
}

std::string GraphDescription::spelled_out() const {
    const auto name_of = [&](std::size_t index) {
        return index == LayerDescription::position ? "input" : layers[index].name;
    };
    Json list = Json::array();
    for (const LayerDescription& layer : layers) {
        Json json{{"name", layer.name}, {"type", rule_of(layer).name}, {"inputs", Json::array()}};
        for (const std::size_t input : layer.inputs) json["inputs"].push_back(name_of(input));
        const auto offer = [&](const char* option, const Json& value) {
            if (takes(layer, option)) json[option] = value;
        };
        offer("outputs", layer.outputs);
        offer("phases", layer.phases);
        offer("activation", std::ranges::find(graph_activation_names, layer.activation,
                                              &std::pair<std::string_view, Activation>::second)
                                ->first);
        offer("bias", layer.bias);
        offer("size", layer.size);
        offer("norm", layer.normalised ? "batch" : "none");
        offer("buckets", layer.buckets);
        offer("factors", layer.factors);
        offer("first", layer.first);
        offer("form", layer.tanh_form ? "tanh" : "logit");
        if (layer.residual) json["add"] = name_of(*layer.residual);
        if (!layer.king_buckets.empty()) json["king_buckets"] = layer.king_buckets.table();
        list.push_back(std::move(json));
    }
    return Json{{"encoding", encoding}, {"views", views}, {"layers", list}}.dump();
}

std::string compact_layer_graph(std::string_view description) {
    std::ignore = GraphDescription(description);
    return parse_json(description).dump();
}

}  // namespace chessrl
