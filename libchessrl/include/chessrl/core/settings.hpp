#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace chessrl {

/// The one description of a field of a settings struct. Flags, JSON and the reference page all come from it.
struct Setting {
    using Field = std::variant<int*, std::uint64_t*, double*, bool*, std::string*, std::vector<int>*>;

    Setting(std::string_view name, int& field, int low, int high, std::string_view help)
        : name(name), help(help), field(&field), low(low), high(high) {}
    Setting(std::string_view name, double& field, double low, double high, std::string_view help)
        : name(name), help(help), field(&field), low(low), high(high) {}
    Setting(std::string_view name, std::uint64_t& field, std::string_view help)
        : name(name), help(help), field(&field) {}
    Setting(std::string_view name, bool& field, std::string_view help) : name(name), help(help), field(&field) {}
    Setting(std::string_view name, std::string& field, std::vector<std::string> choices, std::string_view help)
        : name(name), help(help), field(&field), choices(std::move(choices)) {}

    /// From 1 to `max_list` whole numbers.
    Setting(std::string_view name, std::vector<int>& field, int low, int high, std::string_view help)
        : name(name), help(help), field(&field), low(low), high(high) {}

    static constexpr std::size_t max_list = 64;

    /// The same setting, as one that may change during a run.
    [[nodiscard]] Setting live() const {
        Setting copy = *this;
        copy.is_live = true;
        return copy;
    }

    /// The same setting, as one that only says when the run ends, with 0 for never. A resumed run may have another
    /// value, so no step may depend on it.
    [[nodiscard]] Setting budget() const {
        Setting copy = *this;
        copy.is_budget = true;
        return copy;
    }

    /// The same setting, as one that only another preset's network has. Whoever names it, and no preset, gets that one.
    [[nodiscard]] Setting of_preset(std::string_view preset) const {
        Setting copy = *this;
        copy.own_preset = preset;
        return copy;
    }

    /// The same setting of a string, as one that also takes texts other than its choices. `parse` gives the value to
    /// store, which it must give again when it is passed that value, or throws. `range` says what it takes.
    [[nodiscard]] Setting parsed_by(std::string (*parse)(std::string_view), std::string_view range) const {
        Setting copy = *this;
        copy.parse_text = parse;
        copy.text_range = range;
        return copy;
    }

    /// Parses and stores a value. Throws an error that names the setting and its range.
    void assign(std::string_view text) const;
    /// The current value, in a form that `assign` reads back exactly.
    [[nodiscard]] std::string value() const;
    /// The allowed values, in words.
    [[nodiscard]] std::string range() const;

    std::string_view name;
    std::string_view help;
    Field field;
    double low = 0;
    double high = 0;
    std::vector<std::string> choices;
    std::string (*parse_text)(std::string_view) = nullptr;
    std::string_view text_range;
    bool is_live = false;
    bool is_budget = false;
    std::string_view own_preset;
};

/// A setting of several numbers that are typed apart. `form` names them, as in "SCORE MOVES".
inline Setting numbers_setting(std::string_view name, std::vector<int>& field, std::string_view form,
                               std::string_view help) {
    Setting setting(name, field, 0, 30000, help);
    setting.text_range = form;
    return setting;
}

/// What a settings struct's `describe()` returns. It points into that struct.
using SettingList = std::vector<Setting>;

/// Names and values as text, from flags or a file. Later entries win.
using SettingValues = std::vector<std::pair<std::string, std::string>>;

/// The settings that the user has named, as flags or keywords, whatever values they gave them. A learner's settings
/// may have a member `named` of this type, which `make_learner` fills in.
using SettingNames = std::vector<std::string>;

/// A list of numbers as a setting's value.
std::string list_text(const std::vector<int>& numbers);

/// The last of the values with this name, if there is one.
std::optional<std::string> last_value(const SettingValues& values, std::string_view name);

/// Hyphens and underscores in names are the same; an unknown name is an error.
const Setting& find_setting(const SettingList& settings, std::string_view name);
/// Assigns each value to its setting.
void assign(const SettingList& settings, const SettingValues& values);

/// The settings as one JSON object.
std::string to_json(const SettingList& settings);

/// The members of a flat JSON object.
SettingValues parse_setting_values(std::string_view json);

/// The settings, after a check of every range.
template <class Settings>
Settings validated(Settings settings) {
    for (const Setting& setting : settings.describe()) setting.assign(setting.value());
    return settings;
}

}  // namespace chessrl
