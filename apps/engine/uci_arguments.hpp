#pragma once

#include <chessrl/engine.hpp>

// The arguments of the commands of UCI and UGI, from words to values.

namespace chessrl::protocols {

using Words = std::span<const std::string_view>;

/// What `position` describes.
struct PositionCommand {
    /// Throws if the words name no start.
    explicit PositionCommand(Words words);

    /// None for the usual start.
    std::optional<std::string_view> start;
    Words moves;
};

/// With no limit at all, the search is infinite. Every `go` must get a move, so a fault in it is told to `complain`: an
/// unknown word or an illegal move is then passed over, and a limit that is no number counts as zero.
Engine::Order parse_go(Words words, const AnyGame& game, std::int64_t overhead,
                       const std::function<void(const std::string&)>& complain);

/// The name, in lower case, and the value of `setoption`. `words` must point into one line.
std::pair<std::string, std::string> parse_option(Words words);

}  // namespace chessrl::protocols
