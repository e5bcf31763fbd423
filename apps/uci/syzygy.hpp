#pragma once

#include <chessrl/games/catalog.hpp>
#include <chessrl/search/tablebase.hpp>

namespace chessrl::uci {

/// Syzygy endgame tables (de Man), read by the library Fathom. That keeps its tables in global variables, so a program
/// has only one of these. In a build without Fathom it knows no position.
class Syzygy final : public Tablebase<Chess> {
public:
    /// A position's entry, for the side to move.
    struct Entry {
        /// 2 for a win, 1 for one that the fifty-move rule spoils, 0 for a draw, and the negatives for losses.
        int wdl;
        /// The plies to the next capture, pawn move or mate, if there is a table of those.
        std::optional<int> dtz;
    };

    /// Takes folders with a colon between them, or on Windows a semicolon, and says what it found. An empty path closes
    /// the tables. No search may be running.
    std::string open(const std::string& path);

    /// The position's own clock of the fifty-move rule counts only where there is a `dtz`.
    [[nodiscard]] std::optional<Entry> entry(const chess::Position& position) const;

    [[nodiscard]] std::optional<int> probe(const chess::Position& position) const override;
    [[nodiscard]] std::optional<RootMoves> probe_root(const Request<Chess>& request) const override;

private:
    [[nodiscard]] bool covers(const chess::Position& position) const;

    int most_pieces_ = 0;
};

}  // namespace chessrl::uci
