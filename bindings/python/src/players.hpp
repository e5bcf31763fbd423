#pragma once

#include <unistd.h>

#include <chessrl/chessrl.hpp>

#include "support.hpp"

namespace chessrl::python {

/// The agents that a player's searches have finished with. Making one, or starting an engine, takes far longer than a
/// short search. Any thread may use it.
class SpareAgents {
public:
    /// A game, and the bytes of a hash table.
    using Kind = std::pair<std::string, std::size_t>;

    std::optional<AnyAgent> take(const Kind& kind);
    void put_back(const Kind& kind, AnyAgent agent);

private:
    std::mutex mutex_;
    std::multimap<Kind, AnyAgent> agents_;
};

/// One of the library's players, or one that borrows a function, which this keeps alive.
struct Contender {
    PlayerSpec spec;
    py::object function{};
    /// Null until its first search.
    std::shared_ptr<SpareAgents> spares{};
    /// The process that they belong to.
    pid_t owner = 0;
};

/// Depth, nodes and milliseconds.
using GivenLimits = std::tuple<int, std::uint64_t, std::int64_t>;

inline Limits limits_of(const GivenLimits& given, const SearchSignals& stop) {
    const auto [depth, nodes, movetime] = given;
    return {.depth = depth, .nodes = nodes, .movetime = movetime, .signals = &stop};
}

}  // namespace chessrl::python
