#pragma once

#include <cstdint>

namespace chessrl {

/// What each of `td`'s random streams is for.
struct TdStream {
    enum : std::uint8_t { initial_weights, self_play, sampling, widening, teaching, late_parts };
};

}  // namespace chessrl
