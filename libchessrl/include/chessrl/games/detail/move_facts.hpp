#pragma once

#include <chessrl/core/detail/isa.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace chessrl {

/// Collects what a game says that its moves do, so that a network can score each move from that. Every move gets the
/// same facts in the same order. A fact joins a few small numbers, such as the piece that moves and the piece that it
/// takes, and each combination of them is one input of the network.
class MoveFacts {
public:
    /// A number from 0 to `values` - 1. One that lies outside counts as the nearest of those.
    struct Part {
        int value;
        int values;
    };

    /// The number of facts for each move, and of the inputs that they choose among.
    struct Size {
        std::uint32_t facts = 0;
        std::uint32_t inputs = 0;
    };

    /// `seen` has each square as the network sees it. Each fact's input is appended to `inputs`.
    MoveFacts(std::span<const std::uint8_t> seen, std::vector<std::uint32_t>& inputs) : seen_(seen), inputs_(&inputs) {}

    /// A square as a part. All other parts must be the same from either side's view and under the game's symmetries.
    [[nodiscard]] CHESSRL_INLINE Part square(int square) const {
        return {seen_[square], static_cast<int>(seen_.size())};
    }
    static constexpr Part flag(bool holds) { return {holds ? 1 : 0, 2}; }

    /// Adds a fact to the current move. Its first part is its most significant digit.
    CHESSRL_INLINE void add(std::same_as<Part> auto... parts) {
        int index = 0;
        ((index = index * parts.values + std::clamp(parts.value, 0, parts.values - 1)), ...);
        inputs_->push_back(so_far_.inputs + index);
        so_far_ = {so_far_.facts + 1, so_far_.inputs + (parts.values * ...)};
    }

    /// Ends the current move. Throws if its facts were not those of the move before.
    CHESSRL_INLINE void end_move() {
        if (size_.facts > 0 && (so_far_.facts != size_.facts || so_far_.inputs != size_.inputs))
            fail("describe_moves must give every move the same facts");
        size_ = so_far_;
        so_far_ = {};
    }

    /// Of the moves so far.
    [[nodiscard]] Size size() const { return size_; }

private:
    std::span<const std::uint8_t> seen_;
    std::vector<std::uint32_t>* inputs_;
    Size so_far_;
    Size size_;
};

}  // namespace chessrl
