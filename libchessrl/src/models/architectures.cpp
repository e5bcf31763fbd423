#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/detail/architectures.hpp>
#include <chessrl/models/networks/detail/actor_critic.hpp>
#include <chessrl/models/networks/detail/conv_net.hpp>
#include <chessrl/models/networks/detail/layer_graph.hpp>
#include <chessrl/models/networks/detail/sparse_network.hpp>
#include <chessrl/models/networks/detail/value_cnn.hpp>
#include <chessrl/models/nnue/detail/nnue.hpp>

#include <algorithm>
#include <deque>

namespace chessrl {
namespace {

/// A deque, so that references to its entries outlive later registrations.
std::deque<Architecture>& architecture_registry() {
    static std::deque<Architecture> registry{
        nnue_architecture(),      resnet_architecture(),      cnn_architecture(),  actor_critic_architecture(),
        value_cnn_architecture(), sparse_relu_architecture(), graph_architecture()};
    return registry;
}

const Architecture* registered_architecture(std::string_view name) {
    const auto found = std::ranges::find(architecture_registry(), name, &Architecture::name);
    return found != architecture_registry().end() ? &*found : nullptr;
}

}  // namespace

void register_architecture(Architecture architecture) {
    if (architecture.name.empty() || !architecture.load) fail("an architecture needs a name and a way to load it");
    if (registered_architecture(architecture.name) != nullptr)
        fail("there is already an architecture {}", quote(architecture.name));
    architecture_registry().push_back(std::move(architecture));
}

const Architecture& find_architecture(std::string_view name) {
    if (const Architecture* found = registered_architecture(name)) return *found;
    std::vector<std::string> names;
    for (const Architecture& architecture : architecture_registry()) names.push_back(architecture.name);
    fail("unknown architecture {}; this program has {}", quote(name), join(names, ", "));
}

std::vector<std::string> network_names() {
    std::vector<std::string> names;
    for (const Architecture& architecture : architecture_registry()) {
        if (architecture.make) names.push_back(architecture.name);
    }
    return names;
}

std::unique_ptr<Network> make_network(const GameEncodings& game, const NetworkDesign& design, Random random,
                                      Backend& backend) {
    if (is_layer_graph(design.network)) return make_graph_network(game, design.network, random, backend);
    const Architecture& architecture = find_architecture(design.network);
    if (!architecture.make) fail("a network {} cannot start from random weights", quote(design.network));
    if (design.widths.empty() || std::ranges::min(design.widths) < 1 || design.blocks < 0)
        fail("the design of the network {} needs positive widths", quote(design.network));
    return architecture.make(game, design, random, backend);
}

std::unique_ptr<Network> load_network(const GameEncodings& game, const Model& model, Backend& backend) {
    const Architecture& architecture = find_architecture(model.architecture);
    model.expect(game.pieces.game(), model.encoding);
    std::unique_ptr<Network> network = architecture.load(game, model, backend);
    model.expect(game.pieces.game(), network->encoding().name());
    return network;
}

std::shared_ptr<const Network> load_network_for_play(const GameEncodings& game, const Model& model, Backend& backend) {
    std::unique_ptr<Network> network = load_network(game, model, backend);
    std::unique_ptr<Network> folded = network->folded();
    return folded ? std::move(folded) : std::move(network);
}

std::unique_ptr<Network> starting_network(const GameEncodings& game, const NetworkDesign& design, const Model* init,
                                          Random random, Backend& backend) {
    if (init == nullptr) return make_network(game, design, random, backend);
    const Architecture& architecture = find_architecture(init->architecture);
    const std::vector<int> own = design_of(*init).widths;
    if (architecture.widen && !own.empty() && !design.widths.empty() && design.widths.back() > own.back())
        return load_network(game, architecture.widen(game, *init, design.widths.back(), random), backend);
    return load_network(game, *init, backend);
}

bool has_policy(const Model& model) {
    const Architecture* architecture = registered_architecture(model.architecture);
    return architecture != nullptr && architecture->has_policy && architecture->has_policy(model);
}

NetworkDesign design_of(const Model& model) {
    const Architecture& architecture = find_architecture(model.architecture);
    return architecture.design ? architecture.design(model) : NetworkDesign{architecture.name};
}

int stored_tuple_phases(const Model& model) {
    if (!model.file.tensors.contains("tuples.weight")) return 0;
    const Shape& shape = model.file.at("tuples.weight").shape;
    if (shape.rank() != 2 || shape[1] < 2 || shape[1] > Tuples::max_phases)
        fail("the model's tuples have the shape {}, and need from 2 to {} phases", shape.text(), Tuples::max_phases);
    return static_cast<int>(shape[1]);
}

int stored_width(const Model& model, const std::string& layer, int most) {
    const std::size_t width = model.file.at(layer + ".bias").shape.size();
    if (width < 1 || std::cmp_greater(width, most))
        fail("the model's layer {} has {} outputs; from 1 to {} can be read", layer, width, most);
    return static_cast<int>(width);
}

}  // namespace chessrl
