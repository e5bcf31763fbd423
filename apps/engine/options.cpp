#include "options.hpp"

#include <chessrl/engine.hpp>

namespace chessrl::protocols {

int whole_number(std::string_view name, std::string_view text, int low, int high) {
    int value = 0;
    Setting(name, value, low, high, "").assign(text);
    return value;
}

void Options::add_spin(const std::string& name, int usual, int low, int high, const std::function<void(int)>& set) {
    options_.push_back({name, Option::Type::spin,
                        [=](const std::string& text) { set(whole_number(name, text, low, high)); },
                        std::to_string(usual), low, high});
}

void Options::add_check(const std::string& name, const std::function<void(bool)>& set) {
    options_.push_back({name, Option::Type::check,
                        [=](const std::string& text) {
                            bool value = false;
                            Setting(name, value, "").assign(text);
                            set(value);
                        },
                        "false"});
}

void Options::add_string(const std::string& name, const std::string& usual,
                         const std::function<void(const std::string&)>& set) {
    options_.push_back({name, Option::Type::string,
                        [=](const std::string& text) { set(text == "<empty>" ? "" : text); }, one_line(usual)});
}

void Options::add_button(const std::string& name, const std::function<void()>& press) {
    options_.push_back({name, Option::Type::button, [=](const std::string& /*text*/) { press(); }});
}

void Options::set(const std::string& name, const std::string& value) const {
    const auto plain = [](const std::string& written) {
        std::string text = lower_case(written);
        std::ranges::replace_if(text, [](char c) { return c == '-' || c == '_'; }, ' ');
        return text;
    };
    const auto option = std::ranges::find(options_, plain(name), [&](const Option& one) { return plain(one.name); });
    if (option == options_.end()) fail("unknown option {}", quote(name));
    option->set(value);
}

}  // namespace chessrl::protocols
