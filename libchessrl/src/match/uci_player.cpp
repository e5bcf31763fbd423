#include <chessrl/games/draughts/detail/hub_notation.hpp>
#include <chessrl/match/detail/uci_player.hpp>

#include <filesystem>

#include "match/engine_protocol.hpp"
#include "match/process.hpp"

namespace chessrl {
namespace {

class RunningEngine final : public detail::OutsideEngine {
public:
    RunningEngine(UciPlayer player, std::string_view game, const std::atomic<bool>* stop)
        : player_(std::move(player)), lines_(&ProtocolLines::of(player_.protocol)), game_(game), stop_(stop) {}

    void new_game() override {
        const bool is_starting = !process_;
        try {
            if (is_starting) launch();
            allow(0);
            send(lines_->new_game());
            exchange(lines_->ping());
        } catch (const Forfeit& fault) {
            if (is_starting) fail("the engine {} did not start: it {}", name(), fault.what());
            throw;
        }
    }

    [[nodiscard]] const UciIdentity& identity() const { return identity_; }

    AnyDecision choose(const AnyRequest& request) override {
        if (!process_) new_game();
        if (request.game->shuffled() != chess960_) set_chess960(request.game->shuffled());

        AnyDecision decision = search(request);
        try {
            decision.line[0] = lines_->move_of(request.game, decision.line[0]);
        } catch (const Error&) {
            give_up("played the illegal move " + quote(decision.line[0]));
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

    /// The move is as the engine wrote it.
    AnyDecision search(const AnyRequest& request) {
        const Stopwatch watch;
        const Limits& limits = request.limits;
        // A node limit is given the time that 10,000 nodes a second would take.
        allow(static_cast<double>(limits.clock ? limits.clock->remaining : limits.movetime) / 1000 +
              static_cast<double>(limits.nodes) / 10'000);
        const std::vector<std::string> lines = lines_->search(request);
        for (const std::string& line : lines) send(line);
        SearchReport report;
        while (!report.move) {
            const Process::Status status = read_line();
            if (status == Process::Status::timed_out && !limits.clock) check_still_searching(lines[1]);
            check(status);
            if (!trim(line_).empty()) lines_->read_search(line_, report);
            // Engines look at their node count only now and then, and each of their threads may run on a little.
            if (limits.nodes > 0 && report.nodes > 2 * limits.nodes + 100'000)
                refuse_node_limit(fmt::format("searched {} nodes when it was given {}", report.nodes, limits.nodes));
        }
        // A decision with a depth counts as having a score.
        return {{*report.move},
                report.score.value_or(0),
                report.score ? std::max(report.depth, 1) : 0,
                report.nodes,
                watch.seconds()};
    }

    [[noreturn]] void refuse_node_limit(const std::string& evidence) const {
        fail("the engine {} ignores node limits: it {}; use a time limit, such as --movetime or --tc", name(),
             evidence);
    }

    /// An engine that is late but answers `stop` has not hung. It has ignored its limit.
    void check_still_searching(const std::string& order) {
        deadline_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
        send("stop");
        for (SearchReport report; !report.move; lines_->read_search(line_, report)) receive();
        fail(
            "the engine {} did not end '{}' until it was told to stop; use another kind of limit, or if it is only "
            "slow, a longer --engine-timeout",
            name(), order);
    }

    /// A search may end early for a good reason, or the engine may not search at all. So a second process searches a
    /// middlegame, or the start of another game than chess, under a node limit, and then under a time limit.
    void probe_node_limit() const {
        constexpr std::uint64_t nodes = 20'000;
        const AnyGame game = game_ == Chess::name
                                 ? AnyGame(game_, "r2q1rk1/pp2bppp/2n1pn2/3p4/P2P1B2/2NB1N1P/1P3PP1/R2Q1RK1 w - - 0 14")
                                 : AnyGame(game_);
        RunningEngine probe(player_, game_, stop_);
        probe.new_game();
        const AnyDecision by_nodes = probe.search({game, {.nodes = nodes}});
        if (by_nodes.nodes >= nodes / 10) return;
        const AnyDecision by_time = probe.search({game, {.movetime = 300}});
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
        const ProtocolLines::Exchange greeting = lines_->greeting();
        send(greeting.line);
        identity_ = {.name = std::filesystem::path(player_.command[0]).filename().string()};
        while (receive() != greeting.answer) lines_->read_identity(line_, identity_);
        for (const auto& [name, value] : lines_->options_for(game_, identity_)) send(lines_->set_option(name, value));
        for (const auto& [name, value] : player_.options_if_offered) {
            if (identity_.find(name) != nullptr) send(lines_->set_option(name, value));
        }
        for (const auto& [name, value] : player_.options) {
            check_option(name, value);
            send(lines_->set_option(name, value));
        }
        exchange(lines_->start());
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
        send(lines_->set_option("UCI_Chess960", fmt::to_string(on)));
        exchange(lines_->ping());
    }

    void exchange(const ProtocolLines::Exchange& lines) {
        send(lines.line);
        while (receive() != lines.answer) {
        }
    }

    /// Sets the deadline for what follows.
    void allow(double seconds) {
        const std::chrono::duration<double> wait(std::min(seconds + player_.patience_seconds, 1e8));
        deadline_ = std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::milliseconds>(wait);
    }

    void send(const std::string& line) { check(process_->write_line(line, deadline_)); }

    /// The first word of the next line that has any.
    std::string_view receive() {
        do {
            check(read_line());
        } while (trim(line_).empty());
        return split_words(line_)[0];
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
    const ProtocolLines* lines_;
    std::string game_;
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

}  // namespace

UciPlayer UciPlayer::checked_for(std::string_view game) const {
    constexpr std::array names{"uci", "ugi", "hub"};
    if (command.empty()) fail("{}: needs a command", names.at(static_cast<std::size_t>(protocol)));
    if (protocol == Protocol::uci && game != Chess::name) fail("UCI is a protocol for chess, and not for {}", game);
    if (protocol == Protocol::hub) hub::variant_of(game);
    UciPlayer player = *this;
    const auto program = find_program(player.command[0]);
    if (!program) fail("cannot find the program {}; install it, or give its path", quote(player.command[0]));
    player.command[0] = *program;
    return player;
}

UciPlayer UciPlayer::stockfish(int elo) {
    return {{"stockfish"}, {{"Threads", "1"}, {"UCI_LimitStrength", "true"}, {"UCI_Elo", std::to_string(elo)}}};
}

UciIdentity UciPlayer::identify(std::string_view game) const {
    RunningEngine engine(checked_for(game), game, nullptr);
    engine.new_game();
    return engine.identity();
}

std::unique_ptr<detail::OutsideEngine> detail::OutsideEngine::of(const UciPlayer& player, std::string_view game,
                                                                 const std::atomic<bool>* stop) {
    return std::make_unique<RunningEngine>(player, game, stop);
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
