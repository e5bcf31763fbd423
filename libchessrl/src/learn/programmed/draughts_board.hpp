#pragma once

#include <chessrl/games/draughts/draughts.hpp>
#include <chessrl/learn/programmed/detail/board_circuit.hpp>

namespace chessrl::draughts {

/// Directions 0 and 1 are the mover's forward ones, and direction 3 - d is the opposite of d.
inline constexpr std::array directions{0, 1, 2, 3};

constexpr std::array<int, 2> forward_directions(Side side) { return {2 * side, 2 * side + 1}; }

/// The square some steps along a diagonal, or -1 off the board. Negative steps go the other way.
constexpr int along(int square, int direction, int distance = 1) {
    return square_at(file_of(square) + (direction % 2 == 0 ? -distance : distance),
                     rank_of(square) + (direction < 2 ? distance : -distance));
}

/// Counted from the side's own back rank.
constexpr int rank_for(Side side, int square) { return side == mover ? rank_of(square) : 7 - rank_of(square); }

/// A board of signals. Supposing that a square is empty or holds a piece puts constants there, and the gates that are
/// then built on it fold down to what that supposition changes.
struct SignalBoard {
    explicit SignalBoard(BoardCircuit& circuit) {
        for (int square = 0; square < 32; ++square) {
            Signal occupied;
            for (const Side side : {mover, waiter}) {
                for (const Kind kind : {man, king})
                    occupied += pieces[square][side][kind] = circuit.piece(side, kind, square);
            }
            empty[square] = relu(!occupied);
        }
    }

    [[nodiscard]] const Signal& has(Side side, Kind kind, int square) const { return pieces[square][side][kind]; }
    [[nodiscard]] Signal has(Side side, int square) const { return has(side, man, square) + has(side, king, square); }

    void clear(int square) {
        pieces[square] = {};
        empty[square] = 1;
    }
    void put(Side side, Kind kind, int square) {
        pieces[square] = {};
        pieces[square][side][kind] = 1;
        empty[square] = 0;
    }

    /// Whether one of the side's kings looks at `square` along a direction, over at least `gap` empty squares.
    [[nodiscard]] Signal king_sees(Side side, int square, int direction, int gap = 0) const {
        Signal seen;  // at most one of its terms holds
        std::vector<Signal> between;
        for (int from = along(square, direction, -1); from >= 0; from = along(from, direction, -1)) {
            between.push_back(has(side, king, from));
            if (std::ssize(between) > gap) seen += all_of(between);
            between.back() = empty[from];
        }
        return seen;
    }

    /// One bit for each direction in which the side could jump a piece on `square`.
    [[nodiscard]] std::vector<Signal> attacks(Side side, int square) const {
        std::vector<Signal> found;
        for (const int direction : directions) {
            const int from = along(square, direction, -1);
            const int landing = along(square, direction);
            if (from >= 0 && landing >= 0)
                found.push_back(all_of({has(side, man, from) + king_sees(side, square, direction), empty[landing]}));
        }
        return found;
    }

    std::array<std::array<std::array<Signal, 2>, 2>, 32> pieces;
    std::array<Signal, 32> empty;
};

/// What the mover wins by its best capture, or by a sacrifice, in men. See docs/programmed.md.
struct Tactics {
    Signal must_capture;
    Signal exchange;
    Signal shot;
};

Tactics tactics(const SignalBoard& board);

}  // namespace chessrl::draughts
