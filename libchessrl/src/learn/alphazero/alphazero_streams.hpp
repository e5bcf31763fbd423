#pragma once

#include <cstdint>

namespace chessrl {

/// What each of `alphazero`'s random streams is for.
struct AlphaZeroStream {
    enum : std::uint8_t { initial_weights, first_games, sampling };
};

}  // namespace chessrl
