#pragma once

#include <chessrl/engine.hpp>

#include <atomic>
#include <mutex>

namespace chessrl::uci {

/// A position's entry in the Syzygy tables, for the side to move.
struct TableEntry {
    /// 2 for a win, 1 for one that the fifty-move rule spoils, 0 for a draw, and the negatives for losses.
    int wdl;
    /// The plies to the next capture, pawn move or mate, if there is a table of those.
    std::optional<int> dtz;
};

/// The library Fathom, made safe to call. It keeps its tables in global variables, so a program has only one of these.
///
/// Fathom opens a table when a probe first needs it, and Debian builds it without the lock that guards this. So this
/// class opens the tables under a lock of its own before a probe can reach them. Probes of open tables take no lock.
class Fathom {
public:
    /// False in a build without Fathom, which finds no tables.
    static bool is_built_in();

    /// Takes folders with a colon between them, or on Windows a semicolon. No probe may be running.
    void open(const std::string& path);
    /// In any table that was found, and 0 if there is none.
    [[nodiscard]] int most_pieces() const { return most_pieces_; }

    // A position must have at most `most_pieces`, and no castling rights.

    /// Any thread may ask.
    [[nodiscard]] std::optional<int> wdl(const chess::Position& position) const;
    /// The position must have a legal move, and no other probe may be running.
    [[nodiscard]] std::optional<TableEntry> wdl_and_dtz(const chess::Position& position) const;

private:
    /// How many pawns, knights, bishops, rooks and queens each colour has.
    using Material = std::array<std::array<int, chess::king>, 2>;

    /// Opens the material's table of results, and those of all that captures can leave of it. It needs the lock.
    void open_results(const Material& material) const;
    [[nodiscard]] std::atomic<bool>& is_open(const Material& material) const;
    /// Whether the material's table of distances stores 16-bit values, which Debian's Fathom misreads.
    [[nodiscard]] bool has_wide_distances(const Material& material) const;

    std::vector<std::string> folders_;
    int most_pieces_ = 0;
    mutable std::mutex opening_;
    mutable std::vector<std::atomic<bool>> is_open_;
};

}  // namespace chessrl::uci
