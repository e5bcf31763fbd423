#include "options.hpp"

#include <chessrl/core/settings.hpp>

#include "output.hpp"

namespace chessrl::uci {

int whole_number(std::string_view name, std::string_view text, int low, int high) {
    int value = 0;
    Setting(name, value, low, high, "").assign(text);
    return value;
}

void Options::add_spin(const std::string& name, int usual, int low, int high, const std::function<void(int)>& set) {
    options_.push_back({name, fmt::format("spin default {} min {} max {}", usual, low, high),
                        [=](const std::string& text) { set(whole_number(name, text, low, high)); }});
}

void Options::add_check(const std::string& name, const std::function<void(bool)>& set) {
    options_.push_back({name, "check default false", [=](const std::string& text) {
                            bool value = false;
                            Setting(name, value, "").assign(text);
                            set(value);
                        }});
}

void Options::add_string(const std::string& name, const std::string& usual,
                         const std::function<void(const std::string&)>& set) {
    options_.push_back({name, "string default " + (usual.empty() ? "<empty>" : one_line(usual)),
                        [=](const std::string& text) { set(text == "<empty>" ? "" : text); }});
}

void Options::add_button(const std::string& name, const std::function<void()>& press) {
    options_.push_back({name, "button", [=](const std::string& /*text*/) { press(); }});
}

void Options::declare() const {
    for (const Option& option : options_) say(fmt::format("option name {} type {}", option.name, option.declaration));
}

void Options::set(const std::string& name, const std::string& value) const {
    const auto option = std::ranges::find(options_, name, [](const Option& one) { return lower_case(one.name); });
    if (option == options_.end()) fail("unknown option {}", quote(name));
    option->set(value);
}

}  // namespace chessrl::uci
