#include <chessrl/core/error.hpp>
#include <chessrl/games/draughts/detail/movegen.hpp>

#include <algorithm>

namespace chessrl::draughts {
namespace {

/// Follows one piece through all its capture paths, and calls `found(move, path)` at the end of each.
template <class Found>
class CaptureWalk {
public:
    CaptureWalk(const Position& position, Bitboard from, Found found)
        : found_(found),
          // Captured pieces stay until the move ends: they block, and cannot be jumped again. The mover's square is
          // free.
          empty_(position.empty() | from),
          enemies_(position.pieces(!position.side_to_move())),
          last_rank_(rank_mask(position.side_to_move(), 7)),
          began_as_king_(position.kind_at(lowest(from)) == king) {
        path_.push_back(static_cast<std::uint8_t>(lowest(from)));
        go_on(from, began_as_king_, 0);
    }

private:
    /// Makes every capture that is possible from `at`. False if there is none.
    bool go_on(Bitboard at, bool as_king, Bitboard captured) {
        bool any = false;
        for (const int step : steps) {
            Bitboard victim = shift(at, step);
            while (as_king && (victim & empty_) != 0) victim = shift(victim, step);
            victim &= enemies_ & ~captured;
            if ((shift(victim, step) & empty_) == 0) continue;
            land(victim, step, as_king, captured | victim);
            any = true;
        }
        return any;
    }

    /// A king may stop behind its victim only if it can go on from none of the squares there.
    void land(Bitboard victim, int step, bool as_king, Bitboard captured) {
        Bitboard landings = shift(victim, step);
        for (Bitboard next = landings; as_king && (next = shift(next, step) & empty_) != 0;) landings |= next;
        as_king = as_king || (landings & last_rank_) != 0;

        bool went_on = false;
        for_each_landing(landings, [&](Bitboard to) { went_on = go_on(to, as_king, captured) || went_on; });
        if (went_on) return;
        for_each_landing(landings, [&](Bitboard to) {
            found_(Move(path_[0], lowest(to), captured, as_king && !began_as_king_), path_);
        });
    }

    void for_each_landing(Bitboard landings, auto visit) {
        for_each_bit(landings, [&](Bitboard to) {
            path_.push_back(static_cast<std::uint8_t>(lowest(to)));
            visit(to);
            path_.set_end(path_.end() - 1);
        });
    }

    Found found_;
    Bitboard empty_;
    Bitboard enemies_;
    Bitboard last_rank_;
    bool began_as_king_;
    Path path_;
};

}  // namespace

void append_captures(const Position& position, Bitboard capturers, MoveList& moves) {
    for_each_bit(capturers, [&](Bitboard from) {
        Move* const first = moves.end();
        const CaptureWalk walk(position, from, [&](Move move, const Path& /*path*/) {
            if (std::find(first, moves.end(), move) != moves.end()) return;
            if (moves.size() == MoveList::capacity) fail("the position has more than {} captures", MoveList::capacity);
            moves.push_back(move);
        });
    });
}

std::vector<Path> paths_of(const Position& position, Move move) {
    std::vector<Path> paths;
    if (move.captured() == 0) {
        paths.emplace_back();
        for (const int square : {move.from(), move.to()}) paths[0].push_back(static_cast<std::uint8_t>(square));
        return paths;
    }
    const CaptureWalk walk(position, bit(move.from()), [&](Move found, const Path& path) {
        if (found == move) paths.push_back(path);
    });
    return paths;
}

}  // namespace chessrl::draughts
