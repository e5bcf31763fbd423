#include <chessrl/models/networks/detail/actor_critic.hpp>
#include <chessrl/models/networks/detail/layer_graph.hpp>

namespace chessrl {
namespace {

/// Small heads start with an even policy and values near zero.
std::string describe_actor_critic(const GameEncodings& game, const NetworkDesign& design) {
    const bool relations = design.relations && design.view == View::mover && game.pieces.relations().size > 0;
    // Counts are larger than the other inputs, and the factor slows their weights to match.
    const char* relation_layers = R"({"name": "relations", "type": "relations"},
        {"type": "add", "inputs": ["value", "relations"], "factors": [1, 0.25]},)";
    return fmt::format(
        R"({{"encoding": "{}", "layers": [
        {{"name": "hidden1", "type": "sparse", "outputs": {}, "activation": "relu", "gain": 1, "fan_in": {}}},
        {{"name": "hidden2", "type": "dense", "outputs": {}, "activation": "relu", "gain": 1.4}},
        {{"name": "from", "type": "dense", "outputs": "places", "gain": 0.05}},
        {{"name": "to", "type": "dense", "input": "hidden2", "outputs": "places", "gain": 0.05}},
        {{"name": "value", "type": "dense", "input": "hidden2", "outputs": 1, "gain": 0.05}},
        {{"type": "square_policy", "inputs": ["from", "to"]}},
        {} {{"type": "value", "form": "tanh"}}]}})",
        encoding_name(relations ? Encoding::Kind::piece_squares : Encoding::Kind::board_state, design.view),
        design.widths.front(), std::max<std::size_t>(game.pieces.squares() / 2, 1), design.widths.back(),
        relations ? relation_layers : "");
}

NetworkDesign actor_critic_design(const Model& model) {
    return {.network = model.architecture,
            .widths = {stored_width(model, "hidden1", max_actor_critic_width),
                       stored_width(model, "hidden2", max_actor_critic_width)},
            .view = view_of_encoding(model.encoding),
            .relations = model.file.tensors.contains("relations.early")};
}

}  // namespace

Architecture actor_critic_architecture() {
    return graph_family("actor-critic", describe_actor_critic, actor_critic_design, true);
}

}  // namespace chessrl
