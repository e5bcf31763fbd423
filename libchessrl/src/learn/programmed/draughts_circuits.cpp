#include <chessrl/learn/programmed/detail/programmed_learner.hpp>

#include "learn/programmed/draughts_board.hpp"

namespace chessrl::draughts {
namespace {

Signal material(const SignalBoard& board) {
    Signal points;
    for (const Side side : {mover, waiter}) {
        for (int square = 0; square < 32; ++square) {
            for (const Kind kind : {man, king})
                points += sign_of(side) * piece_values[kind] * board.has(side, kind, square);
        }
    }
    return points;
}

/// Men gain by advancing, by keeping off the edge files and by guarding the back rank, and kings by the long diagonal.
Signal placement(const SignalBoard& board) {
    Signal points;
    for (const Side side : {mover, waiter}) {
        for (int square = 0; square < 32; ++square) {
            const int rank = rank_for(side, square);
            const int centrality = std::min(file_of(square), 7 - file_of(square));
            const bool on_diagonal = (bit(square) & long_diagonal) != 0;
            const int for_man = 2 * rank + 2 * centrality + (rank == 0 && !on_diagonal ? 12 : 0);
            points += sign_of(side) *
                      (for_man * board.has(side, man, square) + (on_diagonal ? 16 : 0) * board.has(side, king, square));
        }
    }
    return points;
}

/// The worth of the side's pieces that the other could jump if it were to move.
Signal exposed(const SignalBoard& board, Side side) {
    Signal points;
    for (int square = 0; square < 32; ++square) {
        const Signal attacked = any_of(board.attacks(!side, square));
        for (const Kind kind : {man, king})
            points += piece_values[kind] * all_of({attacked, board.has(side, kind, square)});
    }
    return points;
}

/// Adds a bit for each forward path from `square` to the last rank: that all `conditions` hold, and each step is open.
void add_routes(Side side, int square, const std::array<Signal, 32>& open, std::vector<Signal>& conditions,
                std::vector<Signal>& routes) {
    if (rank_for(side, square) == 7) routes.push_back(all_of(conditions));
    for (const int direction : forward_directions(side)) {
        const int next = along(square, direction);
        if (next < 0) continue;
        conditions.push_back(open[next]);
        add_routes(side, next, open, conditions, routes);
        conditions.pop_back();
    }
}

/// The gain of promotion, halved for each step, for each man that has a path of empty squares where it cannot be
/// jumped.
Signal promotion_routes(const SignalBoard& board, std::size_t& paths) {
    Signal points;
    for (const Side side : {mover, waiter}) {
        for (int source = 0; source < 32; ++source) {
            const int steps_left = 7 - rank_for(side, source);
            if (steps_left == 0) continue;
            SignalBoard vacated = board;
            vacated.clear(source);
            std::array<Signal, 32> open;
            for (int square = 0; square < 32; ++square) {
                if (rank_for(side, square) <= rank_for(side, source)) continue;
                std::vector<Signal> safe{board.empty[square]};
                for (const Signal& attack : vacated.attacks(!side, square)) safe.push_back(!attack);
                open[square] = all_of(safe);
            }
            std::vector<Signal> conditions{board.has(side, man, source)};
            std::vector<Signal> routes;
            add_routes(side, source, open, conditions, routes);
            paths += routes.size();
            points += sign_of(side) * (piece_values[king] - piece_values[man]) / static_cast<double>(1 << steps_left) *
                      any_of(routes);
        }
    }
    return points;
}

/// How many steps the side's men have that do not walk into a jump.
Signal safe_steps(const SignalBoard& board, Side side) {
    Signal count;
    for (int from = 0; from < 32; ++from) {
        SignalBoard vacated = board;
        vacated.clear(from);
        for (const int direction : forward_directions(side)) {
            const int to = along(from, direction);
            if (to >= 0)
                count += all_of({board.has(side, man, from), board.empty[to], !any_of(vacated.attacks(!side, to))});
        }
    }
    return count;
}

/// What a side loses for being short of safe steps, since it must then give a man away. A king always has moves.
Signal cramp(const SignalBoard& board, Side side) {
    Signal room = safe_steps(board, side);
    for (int square = 0; square < 32; ++square) room += 3 * board.has(side, king, square);
    return 8 * relu(3 - room) + 20 * relu(1 - room);
}

}  // namespace
}  // namespace chessrl::draughts

std::vector<chessrl::Circuit::Branch> chessrl::program(Draughts /*game*/, BoardCircuit& circuit,
                                                       std::string_view network) {
    using namespace draughts;
    const SignalBoard board(circuit);
    const Signal standing = circuit.name("material", material(board)) + circuit.name("placement", placement(board));
    const Signal threats = circuit.name("threats", exposed(board, mover));
    const Signal v1 = standing + circuit.name("exposed", exposed(board, waiter)) - 0.125 * threats;
    if (network == "v1") return {{v1}};

    std::size_t paths = 0;
    const Signal routes = circuit.name("routes", promotion_routes(board, paths));
    circuit.name("paths", static_cast<double>(paths));
    if (network == "v2" || network == "v2-ablated") return {{v1}, {routes, network == "v2" ? 1.0 : 0.0}};

    const auto [must_capture, exchange, shot] = tactics(board);
    const Signal men_won = 100 * circuit.name("exchange", exchange) + 75 * circuit.name("shot", shot);
    const Signal room = 2 * circuit.name("safe_steps", safe_steps(board, mover) - safe_steps(board, waiter)) -
                        circuit.name("cramp", cramp(board, mover) - cramp(board, waiter));
    // A capture may lead further than `exchange` sees, so offering one is a risk even when it looks even.
    const Signal risk = 30 * circuit.name("must_capture", must_capture);
    return {{standing + men_won + room + risk - 0.125 * threats + 0.0625 * circuit.named("exposed")}, {routes, 0.75}};
}
