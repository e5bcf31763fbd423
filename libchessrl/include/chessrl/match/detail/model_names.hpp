#pragma once

#include <chessrl/models/detail/model.hpp>
#include <chessrl/search/detail/model_agents.hpp>

#include <optional>

// How users name a model: by its file, by its run's folder, or as `default` or `latest`.

namespace chessrl {

/// Put before a built-in name, it settles that no file or folder of that name is meant.
inline constexpr std::string_view built_in_prefix = "builtin:";
inline constexpr const char* bundled_model_name = "builtin:default";

/// Whether it is `default` or `latest`, with or without the prefix.
bool is_built_in_model_name(std::string_view name);

/// Throws if a built-in name without the prefix is also that of a model or a run in the current folder.
void refuse_ambiguous_name(std::string_view built_in_name);

/// Loads a model file, or the model in a run's folder.
Model load_model(const std::filesystem::path& path);

/// Loads `default`, `latest`, a model file or a run folder. `game` says which bundled model `default` is.
Model find_model(std::string_view name, std::string_view game = "chess");

/// A model, and how it is to play.
struct PlayingModel {
    Model model;
    PlayStyle style;
};

/// The same, where the name may follow one of the `ways_to_play` and a colon.
PlayingModel find_playing_model(std::string_view text, std::string_view game = "chess");

/// The folder anywhere under `runs` in which a file of this name was written last.
std::optional<std::filesystem::path> newest_run(const std::filesystem::path& file,
                                                const std::filesystem::path& runs = "runs");

/// A model's name for game records, which is its run's folder or its file's stem. A snapshot's has its run's in front,
/// and a sweep's run has its settings, as in `lr=0.01/seed-2/step-000064`. `more_folders` adds those above.
std::string short_name(const Model& model, int more_folders = 0);

}  // namespace chessrl
