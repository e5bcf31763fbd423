#pragma once

#include <chessrl/chessrl.hpp>

#include "support.hpp"

namespace chessrl::python {

/// One of the library's players, or one that borrows a function, which this keeps alive.
struct Contender {
    PlayerSpec spec;
    py::object function{};
};

/// Depth, nodes and milliseconds.
using GivenLimits = std::tuple<int, std::uint64_t, std::int64_t>;

inline Limits limits_of(const GivenLimits& given, const SearchSignals& stop) {
    const auto [depth, nodes, movetime] = given;
    return {.depth = depth, .nodes = nodes, .movetime = movetime, .signals = &stop};
}

}  // namespace chessrl::python
