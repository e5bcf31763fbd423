#include <chessrl/core/error.hpp>
#include <chessrl/games/draughts/detail/movegen.hpp>

#include <algorithm>

namespace chessrl::draughts {
namespace {

/// Follows one piece through all its capture paths, and calls `found(move, path)` at the end of each.
template <class R, class Found>
class CaptureWalk {
public:
    CaptureWalk(const PositionOf<R>& position, Bitboard from, Found found)
        : found_(found),
          // Captured pieces stay until the move ends: they block, and cannot be jumped again. The mover's square is
          // free.
          empty_(position.empty() | from),
          enemies_(position.pieces(!position.side_to_move())),
          last_rank_(last_rank<R>(position.side_to_move())),
          began_as_king_(position.kind_at(lowest<R>(from)) == king) {
        path_.push_back(static_cast<std::uint8_t>(lowest<R>(from)));
        go_on(from, began_as_king_, 0);
    }

private:
    /// Makes every capture that is possible from `at`. False if there is none.
    bool go_on(Bitboard at, bool as_king, Bitboard captured) {
        bool any = false;
        for (const int step : R::steps) {
            Bitboard victim = shift<R>(at, step);
            while (as_king && (victim & empty_) != 0) victim = shift<R>(victim, step);
            victim &= enemies_ & ~captured;
            if ((shift<R>(victim, step) & empty_) == 0) continue;
            land(victim, step, as_king, captured | victim);
            any = true;
        }
        return any;
    }

    /// A king may stop behind its victim only if it can go on from none of the squares there.
    void land(Bitboard victim, int step, bool as_king, Bitboard captured) {
        Bitboard landings = shift<R>(victim, step);
        for (Bitboard next = landings; as_king && (next = shift<R>(next, step) & empty_) != 0;) landings |= next;
        const bool crowns = !began_as_king_ && (as_king || (landings & last_rank_) != 0);
        as_king = as_king || (crowns && R::crowns_in_passing);

        bool went_on = false;
        for_each_landing(landings, [&](Bitboard to) { went_on = go_on(to, as_king, captured) || went_on; });
        if (went_on) return;
        for_each_landing(landings,
                         [&](Bitboard to) { found_(MoveOf<R>(path_[0], lowest<R>(to), captured, crowns), path_); });
    }

    void for_each_landing(Bitboard landings, auto visit) {
        for_each_bit(landings, [&](Bitboard to) {
            path_.push_back(static_cast<std::uint8_t>(lowest<R>(to)));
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

template <class R>
void append_captures(const PositionOf<R>& position, Bitboard capturers, MoveListOf<R>& moves) {
    MoveOf<R>* const start = moves.end();
    int most = 0;
    for_each_bit(capturers, [&](Bitboard from) {
        MoveOf<R>* first = moves.end();
        const CaptureWalk walk(position, from, [&](MoveOf<R> move, const Path& path) {
            if constexpr (R::must_take_most) {
                const int taken = static_cast<int>(path.size()) - 1;
                if (taken < most) return;
                if (taken > most) moves.set_end(first = start);
                most = taken;
            }
            if (std::find(first, moves.end(), move) != moves.end()) return;
            if (moves.size() == MoveListOf<R>::capacity)
                fail("the position has more than {} captures", MoveListOf<R>::capacity);
            moves.push_back(move);
        });
    });
}

template <class R>
std::vector<Path> paths_of(const PositionOf<R>& position, MoveOf<R> move) {
    std::vector<Path> paths;
    if (move.captured() == 0) {
        paths.emplace_back();
        for (const int square : {move.from(), move.to()}) paths[0].push_back(static_cast<std::uint8_t>(square));
        return paths;
    }
    const CaptureWalk walk(position, bit<R>(move.from()), [&](MoveOf<R> found, const Path& path) {
        if (found == move) paths.push_back(path);
    });
    return paths;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define CHESSRL_DEFINE(R)                                                          \
    template void append_captures(const PositionOf<R>&, Bitboard, MoveListOf<R>&); \
    template std::vector<Path> paths_of(const PositionOf<R>&, MoveOf<R>);
// NOLINTEND(bugprone-macro-parentheses)
CHESSRL_DEFINE(RussianRules)
CHESSRL_DEFINE(InternationalRules)
#undef CHESSRL_DEFINE

}  // namespace chessrl::draughts
