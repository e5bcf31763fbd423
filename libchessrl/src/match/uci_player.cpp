#include <chessrl/match/uci_player.hpp>

#include "match/process.hpp"

namespace chessrl {
namespace {

using Words = std::vector<std::string_view>;

std::string position_command(const GameState<Chess>& game) {
    chess::Position position = game.start();
    std::string command = "position fen " + chess::to_fen(position);
    if (game.plies() > 0) command += " moves";
    for (const chess::Move move : game.moves()) {
        command.append(" ").append(chess::to_uci(position, move));
        position = position.after(move);
    }
    return command;
}

std::string go_command(const Request<Chess>& request) {
    const Limits& limits = request.limits;
    std::string command = "go";
    if (limits.depth > 0) command += fmt::format(" depth {}", limits.depth);
    if (limits.nodes > 0) command += fmt::format(" nodes {}", limits.nodes);
    if (limits.movetime > 0) command += fmt::format(" movetime {}", limits.movetime);
    if (const auto& clock = limits.clock) {
        const bool white_moves = request.game.side_to_move() == white;
        command += fmt::format(" wtime {0} btime {1} winc {2} binc {2}",
                               white_moves ? clock->remaining : clock->opponent_remaining,
                               white_moves ? clock->opponent_remaining : clock->remaining, clock->increment);
        if (clock->moves_to_go > 0) command += fmt::format(" movestogo {}", clock->moves_to_go);
    }
    if (!request.only.empty()) command += " searchmoves";
    for (const chess::Move move : request.only)
        command.append(" ").append(chess::to_uci(request.game.position(), move));
    return command;
}

void read_info(const Words& words, Decision<Chess>& decision) {
    for (std::size_t i = 1; i + 1 < words.size() && words[i] != "string"; ++i) {
        const auto number = parse_integer(words[i + 1]);
        if (!number) continue;
        const auto within = [&](int limit) {
            return static_cast<int>(std::clamp<std::int64_t>(*number, -limit, limit));
        };
        if (words[i] == "depth") decision.depth = within(1000);
        if (words[i] == "nodes") decision.nodes = std::max<std::int64_t>(*number, 0);
        if (words[i] == "cp") decision.score = within(max_evaluation);
        if (words[i] == "mate") decision.score = (*number > 0 ? win_score + 1 : -win_score) - 2 * within(1000);
    }
}

class UciAgent final : public Agent<Chess> {
public:
    UciAgent(UciPlayer player, const std::atomic<bool>* stop) : player_(std::move(player)), stop_(stop) {}

    void new_game(std::uint64_t /*seed*/) override {
        if (!process_) launch();
        allow(0);
        send("ucinewgame");
        synchronise();
    }

    Decision<Chess> choose(const Request<Chess>& request) override {
        const Stopwatch watch;
        const chess::Position& position = request.game.position();
        if (!process_) new_game(0);
        if (position.chess960() != chess960_) set_chess960(position.chess960());
        const Limits& limits = request.limits;
        // A node limit is given the time that 10,000 nodes a second would take.
        allow(static_cast<double>(limits.clock ? limits.clock->remaining : limits.movetime) / 1000 +
              static_cast<double>(limits.nodes) / 10'000);
        send(position_command(request.game));
        send(go_command(request));

        Decision<Chess> decision;
        Words words;
        while ((words = receive())[0] != "bestmove") {
            if (words[0] == "info") read_info(words, decision);
        }
        const std::string_view answer = words.size() > 1 ? words[1] : "";
        try {
            decision.line.push_back(chess::parse_move(position, answer));
        } catch (const Error&) {
            give_up("played the illegal move " + quote(answer));
        }
        decision.seconds = watch.seconds();
        return decision;
    }

private:
    void launch() {
        process_.emplace(player_.command);
        chess960_ = false;
        allow(0);
        send("uci");
        std::vector<std::string> offers;
        for (Words words; (words = receive())[0] != "uciok";) {
            if (words[0] == "option" && offers.size() < 1000) offers.push_back(line_);
        }
        for (const auto& [name, value] : player_.options) {
            check_option(offers, name, value);
            send(fmt::format("setoption name {} value {}", name, value));
        }
    }

    /// Engines ignore an unknown option or a number out of range, and would then play at another strength.
    void check_option(const std::vector<std::string>& offers, const std::string& name, const std::string& value) const {
        const std::string wanted = lower_case(fmt::format("name {} type", name));
        const auto offer = std::ranges::find_if(
            offers, [&](const auto& line) { return lower_case(line).find(wanted) != std::string::npos; });
        if (offer == offers.end()) fail("{} has no option {}", quote(player_.command[0]), quote(name));
        const Words words = split_words(*offer);
        const std::size_t n = words.size();
        if (n < 4 || words[n - 4] != "min" || words[n - 2] != "max") return;
        if (parse_integer(value) < parse_integer(words[n - 3]) || parse_integer(value) > parse_integer(words[n - 1])) {
            fail("{} takes a {} from {} to {}, not {}", quote(player_.command[0]), name, words[n - 3], words[n - 1],
                 value);
        }
    }

    void set_chess960(bool on) {
        chess960_ = on;
        allow(0);
        send(fmt::format("setoption name UCI_Chess960 value {}", on));
        synchronise();
    }

    void synchronise() {
        send("isready");
        while (receive()[0] != "readyok") {
        }
    }

    /// Sets the deadline for what follows.
    void allow(double seconds) {
        const std::chrono::duration<double> wait(std::min(seconds + player_.patience_seconds, 1e8));
        deadline_ = std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::milliseconds>(wait);
    }

    void send(const std::string& line) { check(process_->write_line(line, deadline_)); }

    /// The words of the next line that has any.
    Words receive() {
        do {
            check(read_line());
        } while (trim(line_).empty());
        return split_words(line_);
    }

    /// Waits for a line in short spells, so that it sees the stop flag.
    Process::Status read_line() {
        while (true) {
            if (stop_ != nullptr && *stop_) {
                process_.reset();
                throw Interrupted{};
            }
            const auto soon = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
            const Process::Status status = process_->read_line(line_, std::min(soon, deadline_));
            if (status != Process::Status::timed_out || soon >= deadline_) return status;
        }
    }

    void check(Process::Status status) {
        if (status == Process::Status::closed) give_up("crashed or exited");
        if (status == Process::Status::timed_out) give_up("hung: it did not answer in time");
    }

    [[noreturn]] void give_up(const std::string& cause) {
        process_.reset();
        throw Forfeit(cause);
    }

    UciPlayer player_;
    const std::atomic<bool>* stop_;
    std::optional<Process> process_;
    Process::Deadline deadline_;
    std::string line_;
    bool chess960_ = false;
};

}  // namespace

UciPlayer UciPlayer::stockfish(int elo) {
    return {{"stockfish"}, {{"Threads", "1"}, {"UCI_LimitStrength", "true"}, {"UCI_Elo", std::to_string(elo)}}};
}

UciPlayer::operator Player<Chess>() const {
    if (command.empty()) fail("uci: needs a command");
    const auto program = find_program(command[0]);
    if (!program) fail("cannot find the program {}; install it, or give its path", quote(command[0]));
    UciPlayer found = *this;
    found.command[0] = *program;
    return {"uci:" + join(command, " "),
            [found](const AgentOptions& options) { return std::make_unique<UciAgent>(found, options.stop); }};
}

std::vector<std::string> split_command(std::string_view command) {
    if (find_program(std::string(command))) return {std::string(command)};
    std::vector<std::string> words;
    bool between_words = true;
    char open_quote = 0;
    for (const char c : command) {
        const bool space = open_quote == 0 && (c == ' ' || c == '\t');
        if (!space && between_words) words.emplace_back();
        between_words = space;
        if (open_quote == 0 ? c == '"' || c == '\'' : c == open_quote) {
            open_quote = open_quote == 0 ? c : '\0';
        } else if (!space) {
            words.back() += c;
        }
    }
    if (open_quote != 0) fail("the command {} has an unclosed quote", quote(command));
    return words;
}

}  // namespace chessrl
