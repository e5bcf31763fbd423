#pragma once

#include <chessrl/learn/learner.hpp>

// A run's `config.json`: the learner's config, and the name and hash of the model that it started from.

namespace chessrl {

inline constexpr std::size_t max_config_bytes = 1 << 20;

/// The members of a config file, as text. Errors name the file.
SettingValues read_config(const std::filesystem::path& file);

/// How a config in `folder` names the learner's init model: by a path from there. Empty if it cannot be named.
std::string init_name(const Learner& learner, const std::filesystem::path& folder);

/// The text of the file.
std::string run_config(const Learner& learner, const std::string& init_name);

/// Throws if a run's config no longer says what its checkpoint does. Returns its name for the init model.
std::string check_unedited_config(const std::filesystem::path& file, const TensorFile& checkpoint);

/// Takes `init` and `init_sha256` out of the values of a config file, and loads the model that they name, if any.
/// Throws if the config's run started from a model that cannot be found, or that has changed since.
std::optional<Model> take_init_model(SettingValues& config, const std::filesystem::path& file);
/// Takes them out and does no more.
void drop_init_model(SettingValues& config);

}  // namespace chessrl
