#include "learn/programmed/draughts_board.hpp"

// Short forced sequences, each spelled out for every place on the board where it can occur. Worth is counted in men.

namespace chessrl::draughts {
namespace {

/// No sequence here wins or loses this many men.
constexpr double bound = 8;

/// A capture that may be possible, and the board that it would leave.
struct Capture {
    Signal possible;
    /// The men that it takes, counting a king as three and a promotion as two. Meaningful only where it is possible.
    Signal gain;
    SignalBoard after;
};

/// Whether the side's piece on `from` can jump a neighbour in some direction.
Signal can_jump(const SignalBoard& board, Side side, int from) {
    std::vector<Signal> jumps;
    for (const int direction : directions) {
        const int landing = along(from, direction, 2);
        if (landing >= 0) jumps.push_back(all_of({board.has(!side, along(from, direction)), board.empty[landing]}));
    }
    return any_of(jumps);
}

/// Adds the captures that go on from `so_far` with the piece on `from`. After two jumps, a third counts as one more
/// man.
void add_jumps(const Capture& so_far, Side side, int from, int jumps, std::vector<Capture>& captures) {
    for (const int direction : directions) {
        const int victim = along(from, direction);
        const int landing = along(from, direction, 2);
        if (landing < 0) continue;
        const SignalBoard& board = so_far.after;
        const Signal possible = all_of({so_far.possible, board.has(!side, victim), board.empty[landing]});
        if (possible.is(0)) continue;

        const bool crowned = rank_for(side, landing) == 7;
        Capture capture{possible, so_far.gain + 1 + 2 * board.has(!side, king, victim) + (crowned ? 1 : 0), board};
        capture.after.clear(from);
        capture.after.clear(victim);
        capture.after.put(side, man, landing);
        const Signal goes_on = can_jump(capture.after, side, landing);
        if (jumps == 0) {
            add_jumps(capture, side, landing, 1, captures);
            capture.possible = all_of({possible, !goes_on});
        } else {
            capture.gain += goes_on;
        }
        captures.push_back(std::move(capture));
    }
}

/// The side's captures over adjacent pieces. A king is taken to move as a man does.
std::vector<Capture> short_captures(const SignalBoard& board, Side side) {
    std::vector<Capture> captures;
    for (int from = 0; from < 32; ++from) add_jumps({board.has(side, from), 0, board}, side, from, 0, captures);
    return captures;
}

/// Counts of what a side could take, each a sum of bits that a supposition changes only in a few.
struct Takings {
    /// Jumps, by men and flying kings.
    Signal any;
    /// Pairs of jumps in a row by one piece, and jumps over a king.
    Signal several;
};

Takings takings(const SignalBoard& board, Side side) {
    Takings found;
    for (int victim = 0; victim < 32; ++victim) {
        for (const int direction : directions) {
            const int from = along(victim, direction, -1);
            const int landing = along(victim, direction);
            if (from < 0 || landing < 0) continue;
            const Signal attacker = board.has(side, man, from) + board.king_sees(side, victim, direction);
            const Signal jump = all_of({attacker, board.has(!side, victim), board.empty[landing]});
            found.any += jump;
            found.several += all_of({jump, board.has(!side, king, victim)});
            for (const int onward : directions) {
                const int beyond = along(landing, onward, 2);
                if (onward == 3 - direction || beyond < 0) continue;
                found.several += all_of({jump, board.has(!side, along(landing, onward)), board.empty[beyond]});
            }
        }
    }
    return found;
}

/// What a side takes at once on boards that differ little from one base board: 0, 1, or 2 for more than one man.
class Haul {
public:
    Haul(const SignalBoard& base, Side side)
        : side_(side), base_(takings(base, side)), shared_{relu(base_.any), relu(base_.several)} {}

    [[nodiscard]] Signal on(const SignalBoard& board) const {
        // The terms that the supposition leaves alone cancel, and one shared neuron stands for them.
        const Takings here = takings(board, side_);
        return 2 - relu(1 - (shared_.any + here.any - base_.any)) -
               relu(1 - (shared_.several + here.several - base_.several));
    }

private:
    Side side_;
    Takings base_;
    Takings shared_;
};

/// The largest `value` among the options that are possible, plus `bound`; 0 if none is.
class BestOption {
public:
    void add(const Signal& possible, const Signal& value) {
        options_.push_back(when(possible, value + bound, 3 * bound));
    }
    [[nodiscard]] Signal raised() const { return max_of(options_); }

private:
    std::vector<Signal> options_;
};

}  // namespace

Tactics tactics(const SignalBoard& board) {
    const Haul our_haul(board, mover);
    const Haul their_haul(board, waiter);
    const Signal must_capture = !relu(1 - takings(board, mover).any);

    // The mover's best capture, less what the waiter then takes.
    BestOption exchanges;
    for (const Capture& capture : short_captures(board, mover))
        exchanges.add(capture.possible, capture.gain - their_haul.on(capture.after));
    for (int victim = 0; victim < 32; ++victim) {
        for (const int direction : directions) {
            const int landing = along(victim, direction);
            if (landing < 0) continue;
            // A king can choose where to land, and is taken to escape.
            const Signal possible =
                all_of({board.king_sees(mover, victim, direction), board.has(waiter, victim), board.empty[landing]});
            exchanges.add(possible, 1 + 2 * board.has(waiter, king, victim));
        }
    }

    // A step that gives the waiter captures, all of which lose more than they win.
    std::vector<Signal> shots;
    for (int from = 0; from < 32; ++from) {
        for (const int direction : forward_directions(mover)) {
            const int to = along(from, direction);
            if (to < 0) continue;
            SignalBoard offered = board;
            offered.clear(from);
            offered.put(mover, man, to);
            BestOption replies;
            Signal choices;
            for (const Capture& capture : short_captures(offered, waiter)) {
                if (!capture.after.empty[to].is(1)) continue;  // it must take the man that stepped
                replies.add(capture.possible, capture.gain - our_haul.on(capture.after));
                choices += capture.possible;
            }
            const Signal loses = saturate(bound - replies.raised());
            shots.push_back(all_of({board.has(mover, man, from), board.empty[to], !relu(1 - choices), loses}));
        }
    }
    return {must_capture, exchanges.raised() - bound * must_capture, all_of({any_of(shots), !must_capture})};
}

}  // namespace chessrl::draughts
