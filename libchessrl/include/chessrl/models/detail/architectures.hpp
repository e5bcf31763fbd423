#pragma once

#include <chessrl/models/network.hpp>

#include <functional>

// The registry of architectures. Everything that makes or loads a network finds it here by name.

namespace chessrl {

/// What a learner's settings say about its network. Each architecture takes the fields that apply to it.
struct NetworkDesign {
    /// The name of an architecture, or a layer graph as JSON.
    std::string network;
    /// The sizes of its layers, from the input on. Each architecture's header says how it reads them.
    std::vector<int> widths{};
    /// Residual blocks.
    int blocks = 0;
    View view = View::mover;
    /// Whether it weighs the game's relations between pieces.
    bool relations = false;
    /// With relations: the units of a layer that reads them.
    int related_units = 0;
    /// With relations: whether it looks up the game's patterns.
    bool patterns = false;
    /// With relations: the units of a layer that reads all its other units.
    int mixing_units = 0;
    /// The phases of the game for which the tables of its tuples have weights; 0 for no tuples.
    int tuple_phases = 0;
    /// The units that score each move from its facts; 0 for none.
    int move_units = 0;
};

/// A kind of network. Only the name and `load` are needed for its models to play.
struct Architecture {
    /// As in a model file and in `--network`.
    std::string name;
    /// The network in a model. Throws if the model's tensors do not fit.
    std::function<std::unique_ptr<Network>(const GameEncodings&, const Model&, Backend&)> load;
    /// A new network with random weights.
    std::function<std::unique_ptr<Network>(const GameEncodings&, const NetworkDesign&, Random, Backend&)> make{};
    /// Whether a model has a policy. Without this, none has.
    std::function<bool(const Model&)> has_policy{};
    /// The design that `make` would need for a model's network. Without this, it is only the name.
    std::function<NetworkDesign(const Model&)> design{};
    /// A model that gives the same values, with its last width raised to this one.
    std::function<Model(const GameEncodings&, const Model&, int width, Random)> widen{};
};

/// Adds a program's own architecture, after which every learner, player and command takes it. Call it before other
/// threads start. Throws if the name is taken.
void register_architecture(Architecture architecture);
/// Throws, naming the architectures, if there is none of this name.
const Architecture& find_architecture(std::string_view name);
/// The names that `make_network` takes.
std::vector<std::string> network_names();

std::unique_ptr<Network> make_network(const GameEncodings& game, const NetworkDesign& design, Random random,
                                      Backend& backend = cpu_backend());
/// The network in a model, to train further. Throws if the model is of another game, or damaged.
std::unique_ptr<Network> load_network(const GameEncodings& game, const Model& model, Backend& backend = cpu_backend());
/// The same, folded for play.
std::shared_ptr<const Network> load_network_for_play(const GameEncodings& game, const Model& model,
                                                     Backend& backend = cpu_backend());

/// The network that a run starts with: a new one, or that of `init`, widened if the design is wider and it can be.
std::unique_ptr<Network> starting_network(const GameEncodings& game, const NetworkDesign& design, const Model* init,
                                          Random random, Backend& backend = cpu_backend());

/// False for an unknown architecture too.
bool has_policy(const Model& model);
NetworkDesign design_of(const Model& model);

/// For an architecture's `design`: the length of a model's tensor `layer.bias`. Throws unless it is from 1 to `most`.
int stored_width(const Model& model, const std::string& layer, int most);
/// The phases of a model's `tuples.weight`, or 0 if it has none. Throws if that tensor cannot be such tables.
int stored_tuple_phases(const Model& model);

}  // namespace chessrl
