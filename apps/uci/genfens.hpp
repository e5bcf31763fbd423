#pragma once

#include "../engine/uci_arguments.hpp"

namespace chessrl::uci {

/// OpenBench's `genfens N seed S book FILE`, which asks for N starts for generating data. FILE may be `None`.
class OpeningGenerator {
public:
    /// Reads the arguments and the book. Throws if either is bad.
    OpeningGenerator(protocols::Words arguments, bool chess960);

    /// Says each start: a few random plies on from the book, after which the player finds neither side far ahead.
    void run(const Player<Chess>& player, const SearchSignals& signals) const;

private:
    std::uint64_t count_ = 0;
    std::uint64_t seed_ = 0;
    bool chess960_;
    std::vector<chess::Position> book_;
};

}  // namespace chessrl::uci
