#include "output.hpp"

#include <cstdio>

#include "win_rate.hpp"

namespace chessrl::uci {
namespace {

std::string score_text(int score) {
    if (is_mate(score)) return fmt::format("mate {}", moves_to_mate(score));
    // A win in the tables is 20000 less the plies to it, as GUIs know it from Stockfish.
    const int shift = is_decisive(score) ? tablebase_score - max_evaluation : 0;
    return fmt::format("cp {}", score > 0 ? score - shift : score + shift);
}

}  // namespace

void say(std::string_view line) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::fwrite(line.data(), 1, line.size(), stdout);
    std::fputc('\n', stdout);
    std::fflush(stdout);
}

void say_note(const std::string& message) { say("info string " + one_line(message)); }

void say_info(const Engine<Chess>::Order& order, const Decision<Chess>& decision, bool show_wdl) {
    const chess::Position& position = order.game.position();
    for (std::size_t place = 0; place <= decision.others.size(); ++place) {
        const Decision<Chess>& line = place == 0 ? decision : decision.others[place - 1];
        const int depth = std::max(line.depth, 1);
        std::string text = fmt::format("info depth {} seldepth {}", depth,
                                       std::max(decision.selective_depth, static_cast<int>(line.line.size())));
        if (order.lines > 1) text += fmt::format(" multipv {}", place + 1);
        // A mate whose line ends early comes from the hash table, and there may be a shorter one.
        const bool is_recalled_mate =
            line.score > 0 && is_mate(line.score) && std::ssize(line.line) < win_score - line.score;
        text += fmt::format(" score {}{}", score_text(line.score),
                            line.is_lower_bound || is_recalled_mate ? " lowerbound" : "");
        if (show_wdl) {
            const auto [wins, draws, losses] = expected_results(position, line.score);
            text += fmt::format(" wdl {} {} {}", wins, draws, losses);
        }
        say(fmt::format("{} nodes {} nps {:.0f} hashfull {} tbhits {} time {:.0f} pv {}", text, decision.nodes,
                        static_cast<double>(decision.nodes) / std::max(decision.seconds, 1e-6), decision.hash_fill,
                        decision.tablebase_hits, decision.seconds * 1000,
                        join(format_line<Chess>(position, line.line), " ")));
    }
}

void say_decision(const Engine<Chess>::Order& order, const Decision<Chess>* decision, bool show_wdl) {
    if (decision == nullptr) {
        say(order.game.position().checkers() != 0 ? "info depth 0 score mate 0" : "info depth 0 score cp 0");
        say("bestmove 0000");
        return;
    }
    say_info(order, *decision, show_wdl);
    const std::vector<std::string> moves = format_line<Chess>(order.game.position(), decision->line);
    say(moves.size() > 1 ? fmt::format("bestmove {} ponder {}", moves[0], moves[1]) : "bestmove " + moves[0]);
}

}  // namespace chessrl::uci
