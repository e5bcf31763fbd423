#pragma once

#include <chessrl/backend/cpu.hpp>
#include <chessrl/core/settings.hpp>
#include <chessrl/learn/learner.hpp>

namespace chessrl {

class RecordFiles;

/// A setting as help texts and reference pages show it.
struct SettingSummary {
    std::string name;
    std::string default_value;
    std::string range;
    std::string help;
    bool live = false;
    /// For forms: "integer" and "real" have bounds, "choice" has choices, and the rest are "flag", "seed" and "list".
    std::string kind{};
    double low = 0;
    double high = 0;
    std::vector<std::string> choices{};
    /// Its value in each of the learner's presets.
    std::vector<std::string> preset_values{};
};

/// One of the library's learners, for front ends that pick it by name.
struct LearnerEntry {
    std::string name;
    std::string summary;
    /// The first is the default.
    std::vector<std::string> presets;
    /// The player that a trained model is measured against.
    std::string opponent;
    std::vector<SettingSummary> settings;
    std::function<std::unique_ptr<Learner>(std::string_view game, std::string_view preset, const SettingValues& values,
                                           const Model* init, RecordFiles* data, Backend& backend)>
        make;
    /// Whether it learns from recorded games.
    bool needs_data = false;
    /// What a stored run that lacks these settings was made with.
    SettingValues implied{};
};

const std::vector<LearnerEntry>& learner_catalog();
/// Throws, naming the learners, if there is none of this name.
const LearnerEntry& find_learner(std::string_view name);

/// Makes a learner from its settings, among which `learner`, `game` and `preset` may stand. The other settings change
/// the preset's. `change` and `changes` give one `SettingChange` or a JSON list of them.
/// The game defaults to that of `init`, then to that of `data`, and then to chess.
std::unique_ptr<Learner> make_learner(SettingValues values, const Model* init = nullptr, RecordFiles* data = nullptr,
                                      Backend& backend = cpu_backend());

/// The settings for going on with a run: those of its stored config, then the ones that are given.
SettingValues resumed_settings(std::string_view config, const SettingValues& given);

/// Every learner's settings, as a page of Markdown.
std::string settings_reference();

}  // namespace chessrl
