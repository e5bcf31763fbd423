#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace chessrl {

/// What an outside engine says of itself, in UCI's terms.
struct UciIdentity {
    static constexpr std::size_t max_options = 10'000;

    struct Option {
        std::string name{};
        /// "spin", "check", "string", "combo" or "button".
        std::string type{};
        std::string default_value{};
        /// The range of a spin.
        std::optional<double> low{};
        std::optional<double> high{};
        /// In Hub, the values that it may have, with spaces between them.
        std::string choices{};
    };

    std::string name{};
    std::vector<Option> options{};

    /// Takes a line of the answer to `uci` or `ugi`.
    void read(std::string_view line);
    /// Null if there is none. As in the protocol, case does not matter.
    [[nodiscard]] const Option* find(std::string_view option) const;
};

}  // namespace chessrl
