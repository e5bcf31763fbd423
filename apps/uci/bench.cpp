#include "bench.hpp"

#include <chessrl/engine.hpp>

namespace chessrl::uci {
namespace {

/// Counts in pieces that take a moment each, and looks for a stop between them.
std::uint64_t stoppable_perft(const chess::Position& position, int depth, const SearchSignals& signals) {
    if (signals.stop) fail("perft was stopped");
    if (depth <= 4) return perft<Chess>(position, depth);
    std::uint64_t count = 0;
    for (const chess::Move move : GameState<Chess>(position).legal_moves())
        count += stoppable_perft(position.after(move), depth - 1, signals);
    return count;
}

}  // namespace

std::string divide(const chess::Position& position, int depth, const SearchSignals& signals) {
    std::string text;
    std::uint64_t total = 0;
    for (const chess::Move move : GameState<Chess>(position).legal_moves()) {
        const std::uint64_t count = stoppable_perft(position.after(move), depth - 1, signals);
        text += fmt::format("{}: {}\n", chess::to_uci(position, move), count);
        total += count;
    }
    return text + fmt::format("\nNodes searched: {}", total);
}

std::string bench(const Player<Chess>& player, int depth, const SearchSignals& signals) {
    // Four openings, six middlegames and four endings.
    constexpr std::array positions{
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "r1bqkb1r/1ppp1ppp/p1n2n2/4p3/B3P3/5N2/PPPP1PPP/RNBQ1RK1 b kq - 3 5",
        "rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6",
        "rnbq1rk1/ppp2pbp/3p1np1/4p3/2PPP3/2N2N2/PP2BPPP/R1BQK2R w KQ - 0 7",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "r2q1rk1/pp2bppp/2n1pn2/3p4/3P1B2/2NB1N1P/PP3PP1/R2Q1RK1 w - - 0 12",
        "2rq1rk1/1b1nbppp/pp1ppn2/8/2PNP3/1PN1BP2/P2QB1PP/2R2RK1 w - - 2 14",
        "r1b2rk1/2q1bppp/p2p1n2/np2p3/3PP3/5N1P/PPBN1PP1/R1BQR1K1 b - - 0 14",
        "2kr3r/pp1q1ppp/2n1bn2/2bp4/5B2/2NBPN2/PPQ2PPP/R4RK1 w - - 4 13",
        "3r2k1/p4ppp/1p2qn2/2p5/2P1PB2/P1Q2P2/6PP/3R2K1 w - - 0 25",
        "8/5pk1/6p1/R6p/P4P1P/6P1/r5K1/8 w - - 3 42",
        "8/3k1pp1/p2p3p/2pP1b2/2P2P2/1P2K1P1/P2N3P/8 w - - 1 33",
        "8/pp3kpp/2p5/4P3/1P3K2/P7/6PP/8 w - - 0 35",
        "6k1/5p2/4q1p1/7p/7P/1Q4P1/5PK1/8 w - - 6 48",
    };
    const auto agent = player.make_agent({});
    std::uint64_t nodes = 0;
    double seconds = 0;
    for (const char* fen : positions) {
        const GameState<Chess> game(chess::parse_fen(fen));
        agent->new_game(0);
        const Stopwatch watch;
        nodes += agent->choose({game, {.depth = depth, .stop = &signals.stop}}).nodes;
        if (signals.stop) fail("bench was stopped");
        seconds += watch.seconds();
    }
    return fmt::format("{} nodes {:.0f} nps", nodes, static_cast<double>(nodes) / seconds);
}

}  // namespace chessrl::uci
