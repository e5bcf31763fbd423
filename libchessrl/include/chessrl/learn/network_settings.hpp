#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/architectures.hpp>

// What the learners' settings share about their networks.

namespace chessrl {

/// The setting `network`: the name of an architecture, or a layer graph as JSON or in a file. The field then holds the
/// description and not its path, so a recipe is whole.
Setting network_setting(std::string& field, std::string_view help);

/// The setting `warmup`, for a `Schedule`.
Setting warmup_setting(int& field);

/// Whether a model has weights that a run from it could spoil. One that was saved before its first step has none.
/// Adam's first updates are as large as the rate whatever the gradient, and the first samples are few, so a run from a
/// trained model needs a long warm-up.
bool is_trained(const Model& model);

/// Throws unless the network reads `piece-squares`.
void require_sparse_value_network(const Network& network, std::string_view learner);

namespace detail {
void check_network_setting(std::string_view name, const Network& network, const SettingList& given,
                           const SettingList& defaults, const SettingList& needed, const SettingList* of_init);
}

/// Throws if one of the named settings is not what the network has: the init model has another value, or the setting
/// was changed from its default and this kind of network has no use for it. `Settings::adopt` says what a network has.
template <class Settings>
void check_network_settings(Settings given, const Network& network, bool from_init,
                            std::initializer_list<std::string_view> names) {
    const Model model = network.model();
    Settings defaults;
    Settings needed;
    needed.adopt(model);
    Settings of_init = given;
    of_init.adopt(model);
    const SettingList init_list = of_init.describe();
    for (const std::string_view name : names)
        detail::check_network_setting(name, network, given.describe(), defaults.describe(), needed.describe(),
                                      from_init ? &init_list : nullptr);
}

}  // namespace chessrl
