#include <chessrl/match/detail/uci_player.hpp>

#include <filesystem>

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
        std::array times{clock->remaining, clock->opponent_remaining};
        std::array increments{clock->increment, clock->opponent_increment};
        if (!white_moves) {
            std::ranges::reverse(times);
            std::ranges::reverse(increments);
        }
        command += fmt::format(" wtime {} btime {} winc {} binc {}", times[0], times[1], increments[0], increments[1]);
        if (clock->moves_to_go > 0) command += fmt::format(" movestogo {}", clock->moves_to_go);
    }
    if (!request.only.empty()) command += " searchmoves";
    for (const chess::Move move : request.only)
        command.append(" ").append(chess::to_uci(request.game.position(), move));
    return command;
}

/// What the `info` lines of one search have said.
struct SearchInfo {
    int depth = 0;
    std::uint64_t nodes = 0;
    /// The last exact score of the best move.
    std::optional<int> score;

    void read(const Words& words) {
        SearchInfo next = *this;
        bool is_exact = true;
        for (std::size_t i = 1; i < words.size() && words[i] != "string"; ++i) {
            if (words[i] == "lowerbound" || words[i] == "upperbound") is_exact = false;
            const auto number = i + 1 < words.size() ? parse_integer(words[i + 1]) : std::nullopt;
            if (!number) continue;
            const auto within = [&](int limit) {
                return static_cast<int>(std::clamp<std::int64_t>(*number, -limit, limit));
            };
            if (words[i] == "multipv" && *number > 1) return;  // the score is of another move than the best
            if (words[i] == "depth") next.depth = within(1000);
            if (words[i] == "nodes") next.nodes = std::max<std::int64_t>(*number, 0);
            if (words[i] == "cp") next.score = within(max_evaluation);
            // An engine is only asked where it has a move, so it is not mated, whatever it says.
            if (words[i] == "mate" && *number != 0)
                next.score = (*number > 0 ? win_score + 1 : -win_score) - 2 * within(1000);
        }
        if (!is_exact) next.score = score;
        *this = next;
    }

    /// A decision with a depth counts as having a score.
    void fill(Decision<Chess>& decision) const {
        decision.nodes = nodes;
        decision.score = score.value_or(0);
        decision.depth = score ? std::max(depth, 1) : 0;
    }
};

class UciAgent final : public Agent<Chess> {
public:
    UciAgent(UciPlayer player, const std::atomic<bool>* stop) : player_(std::move(player)), stop_(stop) {}

    void new_game(std::uint64_t /*seed*/) override {
        const bool is_starting = !process_;
        try {
            if (is_starting) launch();
            allow(0);
            send("ucinewgame");
            synchronise();
        } catch (const Forfeit& fault) {
            if (is_starting) fail("the engine {} did not start: it {}", name(), fault.what());
            throw;
        }
    }

    [[nodiscard]] const UciIdentity& identity() const { return identity_; }

    Decision<Chess> choose(const Request<Chess>& request) override {
        const chess::Position& position = request.game.position();
        if (!process_) new_game(0);
        if (position.chess960() != chess960_) set_chess960(position.chess960());

        Decision<Chess> decision;
        const std::string answer = search(request, decision);
        try {
            decision.line.push_back(chess::parse_move(position, answer));
        } catch (const Error&) {
            give_up("played the illegal move " + quote(answer));
        }
        if (request.limits.movetime > 0) check_move_time(request.limits.movetime, decision.seconds);
        const bool stopped_early = decision.nodes > 0 && decision.nodes < request.limits.nodes / 10;
        if (stopped_early && !std::exchange(node_limit_probed_, true)) probe_node_limit();
        return decision;
    }

private:
    /// The command line may hold secrets, so messages give only the program.
    [[nodiscard]] std::string name() const {
        return quote(std::filesystem::path(player_.command[0]).filename().string());
    }

    /// Returns the engine's move as it wrote it, and fills in the rest of the decision.
    std::string search(const Request<Chess>& request, Decision<Chess>& decision) {
        const Stopwatch watch;
        const Limits& limits = request.limits;
        // A node limit is given the time that 10,000 nodes a second would take.
        allow(static_cast<double>(limits.clock ? limits.clock->remaining : limits.movetime) / 1000 +
              static_cast<double>(limits.nodes) / 10'000);
        send(position_command(request.game));
        send(go_command(request));
        for (SearchInfo info;;) {
            const Process::Status status = read_line();
            if (status == Process::Status::timed_out && !limits.clock) check_still_searching(request);
            check(status);
            const Words words = split_words(line_);
            if (words.empty()) continue;
            if (words[0] == "info") info.read(words);
            info.fill(decision);
            // Engines look at their node count only now and then, and each of their threads may run on a little.
            if (limits.nodes > 0 && decision.nodes > 2 * limits.nodes + 100'000)
                refuse_node_limit(fmt::format("searched {} nodes when it was given {}", decision.nodes, limits.nodes));
            if (words[0] != "bestmove") continue;
            decision.seconds = watch.seconds();
            return std::string(words.size() > 1 ? words[1] : "");
        }
    }

    [[noreturn]] void refuse_node_limit(const std::string& evidence) const {
        fail("the engine {} ignores node limits: it {}; use a time limit, such as --movetime or --tc", name(),
             evidence);
    }

    /// An engine that is late but answers `stop` has not hung. It has ignored its limit.
    void check_still_searching(const Request<Chess>& request) {
        deadline_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
        send("stop");
        while (receive()[0] != "bestmove") {
        }
        fail(
            "the engine {} did not end '{}' until it was told to stop; use another kind of limit, or if it is only "
            "slow, a longer --engine-timeout",
            name(), go_command(request));
    }

    /// A search may end early for a good reason, or the engine may not search at all. So a second process searches a
    /// middlegame under a node limit, and then under a time limit.
    void probe_node_limit() const {
        constexpr std::uint64_t nodes = 20'000;
        const GameState<Chess> game(
            chess::parse_fen("r2q1rk1/pp2bppp/2n1pn2/3p4/P2P1B2/2NB1N1P/1P3PP1/R2Q1RK1 w - - 0 14"));
        UciAgent probe(player_, stop_);
        probe.new_game(0);
        Decision<Chess> by_nodes;
        probe.search({game, {.nodes = nodes}}, by_nodes);
        if (by_nodes.nodes >= nodes / 10) return;
        Decision<Chess> by_time;
        probe.search({game, {.movetime = 300}}, by_time);
        if (by_time.nodes > 4 * by_nodes.nodes + 100)
            refuse_node_limit(fmt::format("stopped after {} nodes when it was given {}", by_nodes.nodes, nodes));
    }

    /// A busy machine makes any engine late now and then, so this refuses only one that is late again and again.
    void check_move_time(std::int64_t movetime, double seconds) {
        const double lateness = seconds - (1.5 * static_cast<double>(movetime) + 10) / 1000;
        seconds_late_ = std::max(0.0, seconds_late_ + lateness);
        late_moves_ = seconds_late_ == 0 ? 0 : late_moves_ + (lateness > 0 ? 1 : 0);
        if (late_moves_ >= 8 && seconds_late_ > 0.2) {
            fail(
                "the engine {} does not keep to a move time of {} ms: its last move took {:.0f}; give it longer, or "
                "use --tc",
                name(), movetime, 1000 * seconds);
        }
    }

    void launch() {
        process_.emplace(player_.command);
        chess960_ = false;
        allow(0);
        send("uci");
        identity_ = {.name = std::filesystem::path(player_.command[0]).filename().string()};
        while (receive()[0] != "uciok") identity_.read(line_);
        for (const auto& [name, value] : player_.options_if_offered) {
            if (identity_.find(name) != nullptr) send(fmt::format("setoption name {} value {}", name, value));
        }
        for (const auto& [name, value] : player_.options) {
            check_option(name, value);
            send(fmt::format("setoption name {} value {}", name, value));
        }
    }

    /// Engines ignore an unknown option or a number out of range, and would then play at another strength.
    void check_option(const std::string& name, const std::string& value) const {
        const UciIdentity::Option* option = identity_.find(name);
        if (option == nullptr) fail("the engine {} has no option {}", this->name(), quote(name));
        if (!option->low || !option->high) return;
        if (const auto number = parse_real(value); !number || number < option->low || number > option->high)
            fail("the engine {} takes a {} from {} to {}, not {}", this->name(), name, *option->low, *option->high,
                 value);
    }

    void set_chess960(bool on) {
        in_context("cannot play Chess960", [&] { check_option("UCI_Chess960", "true"); });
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
    UciIdentity identity_;
    bool chess960_ = false;
    bool node_limit_probed_ = false;
    /// Since it was last on time in all: how far it is over its move times, and in how many moves it was late.
    double seconds_late_ = 0;
    int late_moves_ = 0;
};

UciPlayer with_full_path(UciPlayer player) {
    if (player.command.empty()) fail("uci: needs a command");
    const auto program = find_program(player.command[0]);
    if (!program) fail("cannot find the program {}; install it, or give its path", quote(player.command[0]));
    player.command[0] = *program;
    return player;
}

}  // namespace

UciPlayer UciPlayer::stockfish(int elo) {
    return {{"stockfish"}, {{"Threads", "1"}, {"UCI_LimitStrength", "true"}, {"UCI_Elo", std::to_string(elo)}}};
}

UciIdentity UciPlayer::identify() const {
    UciAgent agent(with_full_path(*this), nullptr);
    agent.new_game(0);
    return agent.identity();
}

UciPlayer::operator Player<Chess>() const {
    const UciPlayer found = with_full_path(*this);
    return {std::filesystem::path(command[0]).filename().string(),
            [found](const AgentOptions& options) { return std::make_unique<UciAgent>(found, options.stop); }};
}

void kill_outside_engines() { Process::kill_all(); }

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
    if (open_quote != 0) fail("the engine's command has an unclosed quote");
    return words;
}

}  // namespace chessrl
