#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace chessrl {

/// What a chess engine says of itself in answer to `uci`.
struct UciIdentity {
    struct Option {
        std::string name{};
        /// "spin", "check", "string", "combo" or "button".
        std::string type{};
        std::string default_value{};
        /// The range of a spin.
        std::optional<double> low{};
        std::optional<double> high{};
    };

    std::string name{};
    std::vector<Option> options{};

    /// Takes a line of that answer.
    void read(std::string_view line);
    /// Null if there is none. As in the protocol, case does not matter.
    [[nodiscard]] const Option* find(std::string_view option) const;
};

}  // namespace chessrl
