#include "learn/programmed/draughts_board.hpp"

// Short forced sequences, each spelled out for every place on the board where it can occur. Worth is counted in men.

namespace chessrl::draughts {
namespace {

/// No sequence here wins or loses this many men.
constexpr double bound = 8;

/// A set of squares, with a bit for each.
using Squares = std::uint32_t;
constexpr Squares all_squares = ~Squares{0};
constexpr Squares only(int square) { return Squares{1} << square; }

/// A capture that may be possible, and the board that it would leave.
struct Capture {
    Signal possible;
    /// The men that it takes, counting a king as three and a promotion as one. Meaningful only where it is possible.
    Signal gain;
    SignalBoard after;
    /// The squares that it jumps over or lands on.
    Squares touched = 0;
    /// Whether a king jumps on, so that it is not where `after` has it.
    Signal escapes = 0;

    /// This capture, continued by the piece on `from` with one more jump.
    [[nodiscard]] Capture then(Side side, Kind kind, int from, int victim, int landing) const {
        const bool crowned = kind == man && rank_for(side, landing) == 7;
        Capture longer{possible, gain + 1 + 2 * after.has(!side, king, victim) + (crowned ? 1 : 0), after,
                       touched | only(victim) | only(landing)};
        longer.after.clear(from);
        longer.after.clear(victim);
        longer.after.put(side, kind, landing);
        return longer;
    }
};

/// Whether the side's piece on `from` can jump in some direction other than `barred`.
Signal can_jump(const SignalBoard& board, Side side, Kind kind, int from, int barred) {
    std::vector<Signal> jumps;
    for (const int direction : directions) {
        Signal clear = direction != barred ? 1 : 0;
        for (int distance = 1; along(from, direction, distance + 1) >= 0 && (kind == king || distance == 1);
             ++distance) {
            const int victim = along(from, direction, distance);
            jumps.push_back(all_of({clear, board.has(!side, victim), board.empty[along(victim, direction)]}));
            if (kind == king) clear = all_of({clear, board.empty[victim]});
        }
    }
    return any_of(jumps);
}

/// Adds a man's captures that go on from `so_far` and touch a `wanted` square. After two jumps, a third counts as one
/// more man.
void add_jumps(const Capture& so_far, Side side, int from, Squares wanted, std::vector<Capture>& captures) {
    const bool is_first = so_far.touched == 0;
    for (const int direction : directions) {
        const int victim = along(from, direction);
        const int landing = along(from, direction, 2);
        if (landing < 0 || (!is_first && ((so_far.touched | only(victim) | only(landing)) & wanted) == 0)) continue;
        Capture capture = so_far.then(side, man, from, victim, landing);
        capture.possible = all_of({so_far.possible, so_far.after.has(!side, victim), so_far.after.empty[landing]});
        if (capture.possible.is(0)) continue;

        const Signal goes_on = can_jump(capture.after, side, man, landing, 3 - direction);
        if (is_first) {
            add_jumps(capture, side, landing, wanted, captures);
            capture.possible = all_of({capture.possible, !goes_on});
        } else {
            capture.gain += goes_on;
        }
        if ((capture.touched & wanted) != 0) captures.push_back(std::move(capture));
    }
}

/// Adds the first jumps of a king on `from` over a `wanted` square. A second counts as one more man.
void add_flights(const SignalBoard& board, Side side, int from, int direction, Squares wanted,
                 std::vector<Capture>& captures) {
    const Capture none{1, 0, board};
    std::vector<Signal> approach{board.has(side, king, from)};
    for (int victim = along(from, direction); victim >= 0; victim = along(victim, direction)) {
        std::vector<Signal> flight = approach;
        flight.push_back(board.has(!side, victim));
        approach.push_back(board.empty[victim]);
        if ((only(victim) & wanted) == 0) continue;
        for (int landing = along(victim, direction); landing >= 0; landing = along(landing, direction)) {
            flight.push_back(board.empty[landing]);
            Capture capture = none.then(side, king, from, victim, landing);
            capture.possible = all_of(flight);
            if (capture.possible.is(0)) break;
            const Signal goes_on = can_jump(capture.after, side, king, landing, 3 - direction);
            capture.gain += goes_on;
            capture.escapes = goes_on;
            captures.push_back(std::move(capture));
        }
    }
}

/// The side's captures that touch a `wanted` square.
std::vector<Capture> captures_of(const SignalBoard& board, Side side, Squares wanted) {
    std::vector<Capture> captures;
    for (int from = 0; from < 32; ++from) {
        add_jumps({board.has(side, man, from), 0, board}, side, from, wanted, captures);
        for (const int direction : directions) add_flights(board, side, from, direction, wanted, captures);
    }
    return captures;
}

/// Counts of what a side could take, each a sum of bits that a supposition changes only in a few.
struct Takings {
    /// Jumps, by men and flying kings.
    Signal any;
    /// Pairs of jumps in a row by one piece, and jumps over a king.
    Signal several;
    /// Jumps over a king.
    Signal kings;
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
            found.kings += all_of({jump, board.has(!side, king, victim)});
            for (const int onward : directions) {
                const int beyond = along(landing, onward, 2);
                if (onward == 3 - direction || beyond < 0) continue;
                found.several += all_of({jump, board.has(!side, along(landing, onward)), board.empty[beyond]});
            }
        }
    }
    found.several += found.kings;
    return found;
}

/// What a side takes at once on boards that differ little from one base board: 1 for a man, 2 for more, 3 for a king.
class Haul {
public:
    Haul(const SignalBoard& base, Side side)
        : side_(side), base_(takings(base, side)), shared_{relu(base_.any), relu(base_.several), relu(base_.kings)} {}

    /// What the side takes in reply to a capture.
    [[nodiscard]] Signal after(const Capture& capture) const {
        // The terms that the supposition leaves alone cancel, and one shared neuron stands for them.
        const Takings here = takings(capture.after, side_);
        Signal men = 3;
        for (const auto count : {&Takings::any, &Takings::several, &Takings::kings})
            men -= relu(1 - (shared_.*count + here.*count - base_.*count));
        return capture.escapes.is(0) ? men : relu(men - 3 * capture.escapes);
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
    for (const Capture& capture : captures_of(board, mover, all_squares))
        exchanges.add(capture.possible, capture.gain - their_haul.after(capture));

    // A step that gives the waiter new captures, all of which lose more than they win.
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
            for (const Capture& capture : captures_of(offered, waiter, only(from) | only(to))) {
                replies.add(capture.possible, capture.gain - our_haul.after(capture));
                choices += capture.possible;
            }
            const Signal loses = saturate(bound - replies.raised());
            shots.push_back(all_of({board.has(mover, man, from), board.empty[to], !relu(1 - choices), loses}));
        }
    }
    return {must_capture, exchanges.raised() - bound * must_capture, all_of({any_of(shots), !must_capture})};
}

}  // namespace chessrl::draughts
