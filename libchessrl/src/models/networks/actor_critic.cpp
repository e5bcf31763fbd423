#include <chessrl/models/networks/detail/actor_critic.hpp>
#include <chessrl/models/networks/detail/layer_graph.hpp>

namespace chessrl {
namespace {

std::string describe_policy(int move_units) {
    if (move_units == 0) return R"({"type": "square_policy", "inputs": ["from", "to"]})";
    return fmt::format(
        R"({{"name": "moves", "type": "moves", "outputs": {0}, "gain": 0.5}},
        {{"name": "context", "type": "dense", "input": "hidden2", "outputs": {0}, "gain": 0.3}},
        {{"name": "units", "type": "add", "inputs": ["moves", "context"], "activation": "relu"}},
        {{"name": "gates", "type": "dense", "input": "hidden2", "outputs": {0}, "activation": "sigmoid", "gain": 0.3}},
        {{"type": "multiply", "inputs": ["units", "gates"]}},
        {{"name": "score", "type": "dense", "outputs": 1, "bias": false, "gain": 0.3}},
        {{"type": "square_policy", "inputs": ["from", "to", "score"]}})",
        move_units);
}

/// Counts and tuples move the value far more than a hidden unit does, and the factor slows their weights to match.
std::string describe_value(bool relations, int tuple_phases) {
    std::string layers;
    std::string sum = "value";
    const auto add = [&](std::string_view type, const std::string& options) {
        layers += fmt::format(R"({{"name": "{0}", "type": "{0}"{1}}},
            {{"name": "with_{0}", "type": "add", "inputs": ["{2}", "{0}"], "factors": [1, 0.25]}},)",
                              type, options, sum);
        sum = fmt::format("with_{}", type);
    };
    if (relations) add("relations", "");
    if (tuple_phases > 0) add("tuples", fmt::format(R"(, "phases": {})", tuple_phases));
    return layers + fmt::format(R"({{"type": "value", "input": "{}", "form": "tanh"}})", sum);
}

/// Small heads start with an even policy and values near zero.
std::string describe_actor_critic(const GameEncodings& game, const NetworkDesign& design) {
    const bool relations = design.relations && design.view == View::mover && game.pieces.relations().size > 0;
    const int tuple_phases = design.view == View::mover ? design.tuple_phases : 0;
    const bool reads_only_pieces = relations || tuple_phases > 0;
    return fmt::format(
        R"({{"encoding": "{}", "layers": [
        {{"name": "hidden1", "type": "sparse", "outputs": {}, "activation": "relu", "gain": 1, "fan_in": {}}},
        {{"name": "hidden2", "type": "dense", "outputs": {}, "activation": "relu", "gain": 1.4}},
        {{"name": "from", "type": "dense", "outputs": "places", "gain": 0.05}},
        {{"name": "to", "type": "dense", "input": "hidden2", "outputs": "places", "gain": 0.05}},
        {{"name": "value", "type": "dense", "input": "hidden2", "outputs": 1, "gain": 0.05}},
        {}, {}]}})",
        encoding_name(reads_only_pieces ? Encoding::Kind::piece_squares : Encoding::Kind::board_state, design.view),
        design.widths.front(), std::max<std::size_t>(game.pieces.squares() / 2, 1), design.widths.back(),
        describe_policy(design.move_units), describe_value(relations, tuple_phases));
}

NetworkDesign actor_critic_design(const Model& model) {
    return {.network = model.architecture,
            .widths = {stored_width(model, "hidden1", max_actor_critic_width),
                       stored_width(model, "hidden2", max_actor_critic_width)},
            .view = view_of_encoding(model.encoding),
            .relations = model.file.tensors.contains("relations.early"),
            .tuple_phases = stored_tuple_phases(model),
            .move_units =
                model.file.tensors.contains("moves.bias") ? stored_width(model, "moves", max_actor_critic_width) : 0};
}

}  // namespace

Architecture actor_critic_architecture() {
    return graph_family(std::string(actor_critic_name), describe_actor_critic, actor_critic_design, true);
}

}  // namespace chessrl
