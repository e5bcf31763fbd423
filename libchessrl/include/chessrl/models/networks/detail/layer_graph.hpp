#pragma once

#include <chessrl/models/detail/architectures.hpp>

// A network as data: JSON that names an encoding and lists layers, the last of which are heads.
//
//     {"encoding": "planes", "layers": [
//         {"type": "conv", "outputs": 32, "activation": "relu"},
//         {"type": "cell_policy"},
//         {"type": "pool"}, {"type": "dense", "outputs": 1}, {"type": "value"}]}
//
// docs/networks.md lists the layers. The model file holds the description, so any program can load and play it.

namespace chessrl {

/// The architecture `graph`, whose models have their description in the metadata of that name.
Architecture graph_architecture();

/// Whether the text is meant as a description, and not as a name.
bool is_layer_graph(std::string_view text);
/// The description without comments or spacing. Throws, naming the layer, if it is not valid for any game.
std::string compact_layer_graph(std::string_view description);

std::unique_ptr<Network> make_graph_network(const GameEncodings& game, std::string_view description, Random random,
                                            Backend& backend = cpu_backend());

/// An architecture whose networks are layer graphs of one family. `describe` gives the graph of a design, and `design`
/// reads that design from a model's tensors, so its models need not hold the description.
Architecture graph_family(const std::string& name,
                          const std::function<std::string(const GameEncodings&, const NetworkDesign&)>& describe,
                          const std::function<NetworkDesign(const Model&)>& design, bool has_policy);

}  // namespace chessrl
