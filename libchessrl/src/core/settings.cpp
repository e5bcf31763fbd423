#include <fmt/ranges.h>

#include <chessrl/core/settings.hpp>

#include <algorithm>
#include <cmath>

#include "core/json.hpp"

namespace chessrl {
namespace {

bool store(const Setting& setting, double& field, std::string_view text) {
    const auto value = parse_real(text);
    if (!value || *value < setting.low || *value > setting.high) return false;
    field = *value;
    return true;
}

bool store(const Setting& setting, int& field, std::string_view text) {
    double value = 0;  // so that 1e6 and 64.0 count as whole numbers
    if (!store(setting, value, text) || value != std::floor(value)) return false;
    field = static_cast<int>(value);
    return true;
}

bool store(const Setting& /*setting*/, std::uint64_t& field, std::string_view text) {
    auto value = parse_unsigned(text);
    // 1.0 and 1e3 count as whole numbers too, as far as a double holds them exactly.
    if (const auto real = parse_real(text);
        !value && real && *real >= 0 && *real < 0x1p53 && *real == std::floor(*real))
        value = static_cast<std::uint64_t>(*real);
    if (value) field = *value;
    return value.has_value();
}

bool store(const Setting& /*setting*/, bool& field, std::string_view text) {
    const std::string word = lower_case(trim(text));
    if (word != "true" && word != "false") return false;
    field = word == "true";
    return true;
}

bool store(const Setting& setting, std::string& field, std::string_view text) {
    const std::string word = lower_case(trim(text));
    const bool is_choice = std::ranges::count(setting.choices, word) > 0;
    if (!is_choice && setting.parse_text == nullptr) return false;
    field = is_choice ? word : setting.parse_text(text);
    return true;
}

/// With commas, and in brackets or not.
bool store(const Setting& setting, std::vector<int>& field, std::string_view text) {
    text = trim(text);
    if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
    std::vector<int> numbers;
    for (const std::string_view item : split(text, ',')) {
        if (numbers.size() == Setting::max_list || !store(setting, numbers.emplace_back(), trim(item))) return false;
    }
    field = std::move(numbers);
    return true;
}

std::string text_of(const auto& value) { return fmt::format("{}", value); }
std::string text_of(const std::vector<int>& numbers) { return list_text(numbers); }

}  // namespace

std::string list_text(const std::vector<int>& numbers) { return fmt::format("{}", fmt::join(numbers, ",")); }

void Setting::assign(std::string_view text) const {
    if (!std::visit([&](auto* target) { return store(*this, *target, text); }, field)) {
        fail("{} must be {}, not {}", name, range(), quote(text));
    }
}

std::string Setting::value() const {
    return std::visit([](auto* target) { return text_of(*target); }, field);
}

std::string Setting::range() const {
    if (std::holds_alternative<int*>(field)) return fmt::format("a whole number from {:.0f} to {:.0f}", low, high);
    if (std::holds_alternative<double*>(field)) return fmt::format("a number from {} to {}", low, high);
    if (std::holds_alternative<std::uint64_t*>(field)) return "a whole number from 0 to 2^64 - 1";
    if (std::holds_alternative<bool*>(field)) return "true or false";
    if (std::holds_alternative<std::vector<int>*>(field))
        return fmt::format("up to {} whole numbers from {:.0f} to {:.0f}, with commas", max_list, low, high);
    if (choices.empty()) return std::string(text_range);
    return "one of " + join(choices, ", ") + (text_range.empty() ? "" : fmt::format(", or {}", text_range));
}

std::optional<std::string> last_value(const SettingValues& values, std::string_view name) {
    std::optional<std::string> last;
    for (auto [key, value] : values) {
        std::ranges::replace(key, '-', '_');
        if (key == name) last = value;
    }
    return last;
}

const Setting& find_setting(const SettingList& settings, std::string_view name) {
    std::string plain(name);
    std::ranges::replace(plain, '-', '_');
    std::vector<std::string> names;
    for (const Setting& setting : settings) {
        if (setting.name == plain) return setting;
        names.emplace_back(setting.name);
    }
    fail("unknown setting {}; the settings are {}", quote(name), join(names, ", "));
}

void assign(const SettingList& settings, const SettingValues& values) {
    for (const auto& [name, text] : values) find_setting(settings, name).assign(text);
}

std::string to_json(const SettingList& settings) {
    Json object = Json::object();
    for (const Setting& setting : settings) {
        std::visit([&](auto* target) { object[std::string(setting.name)] = *target; }, setting.field);
    }
    return object.dump();
}

SettingValues parse_setting_values(std::string_view json) {
    const Json object = parse_json(json);
    if (!object.is_object()) fail("settings must be one JSON object, such as {{\"seed\": 1}}");
    SettingValues values;
    for (const auto& member : object.items()) {
        const Json& value = member.value();
        values.emplace_back(member.key(), value.is_string() ? value.get<std::string>() : value.dump());
    }
    return values;
}

}  // namespace chessrl
