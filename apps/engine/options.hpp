#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace chessrl::protocols {

/// An engine's options, in any protocol. Each is added once, with what it declares and what setting it does.
class Options {
public:
    void add_spin(const std::string& name, int usual, int low, int high, const std::function<void(int)>& set);
    /// It starts as false.
    void add_check(const std::string& name, const std::function<void(bool)>& set);
    void add_string(const std::string& name, const std::string& usual,
                    const std::function<void(const std::string&)>& set);
    void add_button(const std::string& name, const std::function<void()>& press);

    struct Option {
        enum class Type : std::uint8_t { spin, check, string, button };

        std::string name;
        Type type;
        std::function<void(const std::string&)> set;
        std::string usual{};
        int low = 0;
        int high = 0;
    };

    [[nodiscard]] const std::vector<Option>& all() const { return options_; }
    /// Neither the case of the name matters, nor whether it has spaces, hyphens or underscores. Throws if there is no
    /// such option, or the value does not fit it.
    void set(const std::string& name, const std::string& value) const;

private:
    std::vector<Option> options_;
};

/// Throws an error that names the number and its range.
int whole_number(std::string_view name, std::string_view text, int low, int high);

}  // namespace chessrl::protocols
