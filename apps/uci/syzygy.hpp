#pragma once

#include <chessrl/search/tablebase.hpp>

#include "fathom.hpp"

namespace chessrl::uci {

/// Syzygy endgame tables (de Man). A program has only one of these. In a build without Fathom it knows no position.
class Syzygy final : public Tablebase<Chess> {
public:
    /// Takes folders with a colon between them, or on Windows a semicolon, and says what it found. An empty path closes
    /// the tables. No search may be running.
    std::string open(const std::string& path);

    /// The position's own clock of the fifty-move rule counts only where there is a `dtz`.
    [[nodiscard]] std::optional<TableEntry> entry(const chess::Position& position) const;

    [[nodiscard]] std::optional<int> probe(const chess::Position& position) const override;
    [[nodiscard]] std::optional<RootMoves> probe_root(const Request<Chess>& request) const override;

private:
    [[nodiscard]] bool covers(const chess::Position& position) const;

    Fathom fathom_;
};

}  // namespace chessrl::uci
