#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/detail/architectures.hpp>

#include <algorithm>

// What the learners' settings share about their networks.

namespace chessrl {

/// The setting `network`: the name of an architecture, or a layer graph as JSON or in a file. The field then holds the
/// description and not its path, so a recipe is whole.
Setting network_setting(std::string& field, std::string_view help);

/// The setting `tuple_phases`, and the phases that its value gives a network of this kind in this game.
Setting tuple_phases_setting(int& field);
int tuple_phases_for(int setting, std::string_view network, const PieceSquares& game, const Model* init);

/// The setting `move_units`.
Setting move_units_setting(int& field);

/// The setting `warmup`, for a `Schedule`.
Setting warmup_setting(int& field);

/// Whether a model has weights that a run from it could spoil. One that was saved before its first step has none.
/// Adam's first updates are as large as the rate whatever the gradient, and the first samples are few, so a run from a
/// trained model needs a long warm-up.
bool is_trained(const Model& model);

/// Throws unless the network reads `piece-squares`.
void require_sparse_value_network(const Network& network, std::string_view learner);

/// Whether the user asked for a setting's value: by naming it, or in C++ by changing it from its default.
template <class Settings>
bool is_asked_for(Settings settings, std::string_view name) {
    Settings defaults;
    return std::ranges::count(settings.named, name) > 0 ||
           find_setting(settings.describe(), name).value() != find_setting(defaults.describe(), name).value();
}

namespace detail {
struct NetworkSetting {
    std::string_view name;
    std::string given;
    /// The network's value, unless it has no use for the setting.
    std::optional<std::string> actual;
    /// Whether the user named it, and whether they at least changed it.
    bool is_named;
    bool is_asked_for;
};

void check_network_setting(const NetworkSetting& setting, const Network& network, bool from_init);
}  // namespace detail

/// Throws if one of these settings is not what the network has: the init model has another value, or the user asked
/// for it and this kind of network has no use for it. `Settings::of_network` lists what a network has.
template <class Settings>
void check_network_settings(Settings given, const Network& network, bool from_init,
                            std::initializer_list<std::string_view> names) {
    const SettingValues actual = Settings::of_network(network.model());
    for (const std::string_view name : names) {
        detail::check_network_setting({name, find_setting(given.describe(), name).value(), last_value(actual, name),
                                       std::ranges::count(given.named, name) > 0, is_asked_for(given, name)},
                                      network, from_init);
    }
}

}  // namespace chessrl
