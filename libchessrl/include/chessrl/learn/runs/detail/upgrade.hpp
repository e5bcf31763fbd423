#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/games/detail/record_reader.hpp>
#include <chessrl/models/detail/tensor_file.hpp>

#include <filesystem>

// All that the learners know of earlier releases. A stored file passes through here as it is opened, and is then as
// this release would have written it.

namespace chessrl {

struct UpgradedRecipe {
    std::string json;
    /// The settings that it lacked, which now have the values that the run was made with.
    SettingNames added;
};

/// JSON that is no learner's recipe is left as it is.
UpgradedRecipe upgrade_recipe(std::string_view json);

/// Upgrades a model or a checkpoint in memory, and returns the settings that were added to its recipe. Any other file
/// is left as it is.
SettingNames upgrade(TensorFile& file);

/// The same for the JSON of the config at this path. One that the user wrote leaves out other settings too, which then
/// follow the defaults, so it is returned as it is.
std::string upgraded_config(std::string_view json, const std::filesystem::path& path);

/// Whether a config names a learner, a game and each of the learner's settings, as a run's own does.
bool lists_every_setting(const SettingValues& config);

/// Whether a run of release 0.1.0 wrote this game. It marked none, but named a player after one of its learners.
bool is_sample_of_first_release(const RawRecord& record);

/// Whether these are the columns of a `ratings.csv` of releases up to 0.2.0, whose Elo is on another scale.
bool is_rating_log_on_yardsticks(std::span<const std::string> columns);

}  // namespace chessrl
