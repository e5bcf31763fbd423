#include "conversation.hpp"

#include <chessrl/core/settings.hpp>
#include <chessrl/core/threads.hpp>
#include <chessrl/learn/online_td/learning_player.hpp>
#include <chessrl/match/player_spec.hpp>

#include <cstdio>

#include "bench.hpp"

namespace chessrl::uci {
namespace {

using Order = Engine<Chess>::Order;

constexpr int max_hash_megabytes = 16384;
constexpr int max_overhead = 5000;
constexpr int max_threads = 256;
constexpr int max_lines = 256;

PlayerSpec load_model(const std::string& model) {
    PlayerSpec spec(model);
    if (!spec.model()) fail("{} is not a model", quote(model));
    return spec;
}

std::vector<std::string> line_of(const Order& order, const Decision<Chess>& decision) {
    return format_line<Chess>(order.game.position(), decision.line);
}

void say_info(const Order& order, const Decision<Chess>& decision) {
    for (std::size_t place = 0; place <= decision.others.size(); ++place) {
        const Decision<Chess>& line = place == 0 ? decision : decision.others[place - 1];
        const bool mate = is_decisive(line.score);
        say(fmt::format("info depth {}{} score {} {}{} nodes {} nps {:.0f} time {:.0f} pv {}", std::max(line.depth, 1),
                        order.lines > 1 ? fmt::format(" multipv {}", place + 1) : "", mate ? "mate" : "cp",
                        mate ? moves_to_mate(line.score) : line.score, line.is_lower_bound ? " lowerbound" : "",
                        decision.nodes, static_cast<double>(decision.nodes) / std::max(decision.seconds, 1e-6),
                        decision.seconds * 1000, join(line_of(order, line), " ")));
    }
}

void say_decision(const Order& order, const Decision<Chess>* decision) {
    if (decision == nullptr) {
        say(order.game.position().checkers() != 0 ? "info depth 0 score mate 0" : "info depth 0 score cp 0");
        say("bestmove 0000");
        return;
    }
    say_info(order, *decision);
    const std::vector<std::string> moves = line_of(order, *decision);
    say(moves.size() > 1 ? fmt::format("bestmove {} ponder {}", moves[0], moves[1]) : "bestmove " + moves[0]);
}

void say_problem(const std::string& message) { say("info string " + one_line(message)); }

int whole_number(std::string_view name, std::string_view text, int low, int high) {
    int value = 0;
    Setting(name, value, low, high, "").assign(text);
    return value;
}

}  // namespace

void say(std::string_view line) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::fwrite(line.data(), 1, line.size(), stdout);
    std::fputc('\n', stdout);
    std::fflush(stdout);
}

Conversation::Conversation(const std::string& model) : Conversation(model, load_model(model)) {}

Conversation::Conversation(const std::string& model, const PlayerSpec& spec)
    : first_model_(model),
      choice_{model},
      player_(spec.player<Chess>()),
      alpha_beta_(spec.way() == "alphabeta"),
      engine_(player_, agent_options_, {say_info, say_decision, say_problem}) {}

bool Conversation::handle(std::string_view line) {
    const std::vector<std::string_view> words = split_words(line);
    try {
        // The protocol has an engine pass over unknown words, and read the rest of the line.
        for (auto word = words.begin(); word != words.end(); ++word) {
            if (*word == "quit") return false;
            if (run(*word, {word + 1, words.end()})) return true;
        }
        if (!words.empty()) say_problem("unknown command " + quote(words[0]));
    } catch (const std::exception& error) {
        say_problem(fmt::format("ignored: {}", error.what()));
    }
    return true;
}

bool Conversation::run(std::string_view command, Words arguments) {
    if (command == "uci") {
        identify();
    } else if (command == "isready") {
        engine_.when_ready([] { say("readyok"); });
    } else if (command == "setoption") {
        const auto [name, value] = parse_option(arguments);
        set_option(name, value);
    } else if (command == "ucinewgame") {
        engine_.new_game();
    } else if (command == "position") {
        game_ = parse_position_command(arguments, chess960_);
    } else if (command == "go") {
        go(arguments);
    } else if (command == "stop") {
        engine_.stop();
    } else if (command == "ponderhit") {
        engine_.ponder_hit();
    } else if (command == "bench") {
        bench(arguments);
    } else {
        return command == "debug" || command == "register";  // there is nothing to switch on, or to register
    }
    return true;
}

void Conversation::go(Words arguments) {
    if (!arguments.empty() && arguments[0] == "perft") {
        const int depth = whole_number("perft", arguments.size() > 1 ? arguments[1] : "", 1, 64);
        engine_.run([depth, position = game_.position()](const SearchSignals& signals) {
            say(divide(position, depth, signals));
        });
        return;
    }
    Order order = parse_go(arguments, game_, overhead_, say_problem);
    order.lines = lines_;
    if (!alpha_beta_ && (lines_ > 1 || (agent_options_.threads && agent_options_.threads->workers() > 1)))
        say_problem("this model does not play by alpha-beta, so it has one thread and one line");
    engine_.go(std::move(order));
}

void Conversation::identify() const {
    say("id name libchessrl " CHESSRL_VERSION);
    say("id author the libchessrl developers");
    say(fmt::format("option name Hash type spin default {} min 1 max {}", AgentOptions{}.hash_bytes >> 20,
                    max_hash_megabytes));
    say("option name Clear Hash type button");
    say(fmt::format("option name Threads type spin default 1 min 1 max {}", max_threads));
    say(fmt::format("option name MultiPV type spin default 1 min 1 max {}", max_lines));
    say(fmt::format("option name Move Overhead type spin default {} min 0 max {}", GameClock{}.overhead, max_overhead));
    say("option name Model type string default " +
        (first_model_ == bundled_model_name ? "default" : one_line(first_model_)));
    say("option name Learn type check default false");
    say("option name Learn File type string default <empty>");
    say("option name Ponder type check default false");
    say("option name UCI_Chess960 type check default false");
    say("uciok");
}

void Conversation::choose_player(const Choice& choice) {
    if (choice.learn && choice == choice_) return;  // a GUI may repeat its options, and what was learned stays
    const PlayerSpec spec = load_model(choice.model);
    if (const auto& model = spec.model(); model && choice.learn) {
        const auto announce = [](const std::filesystem::path& file) {
            say("info string learning into " + one_line(file.string()));
        };
        player_ = learning_player<Chess>({*model, choice.learn_file, announce});
    } else {
        player_ = spec.player<Chess>();
    }
    engine_.set_player(player_, agent_options_);
    choice_ = choice;
    alpha_beta_ = !choice.learn && spec.way() == "alphabeta";
}

void Conversation::set_option(const std::string& name, const std::string& value) {
    const std::string text = value == "<empty>" ? "" : value;
    if (name == "hash" || name == "threads") {
        AgentOptions options = agent_options_;
        if (name == "hash")
            options.hash_bytes = static_cast<std::size_t>(whole_number("Hash", value, 1, max_hash_megabytes)) << 20;
        if (name == "threads")
            options.threads = std::make_shared<ThreadExecutor>(whole_number("Threads", value, 1, max_threads));
        engine_.set_player(player_, options);
        agent_options_ = options;
    } else if (name == "multipv") {
        lines_ = whole_number("MultiPV", value, 1, max_lines);
    } else if (name == "clear hash") {
        engine_.new_game();
    } else if (name == "move overhead") {
        overhead_ = whole_number("Move Overhead", value, 0, max_overhead);
    } else if (name == "model") {
        // A GUI sends back the default that it was told, and that still means the bundled model.
        const bool is_first = text.empty() || (text == "default" && first_model_ == bundled_model_name);
        choose_player({is_first ? first_model_ : text, choice_.learn, choice_.learn_file});
    } else if (name == "learn" || name == "learn file") {
        Choice choice = choice_;
        if (name == "learn") Setting("Learn", choice.learn, "").assign(value);
        if (name == "learn file") choice.learn_file = text;
        choose_player(choice);
    } else if (name == "uci_chess960") {
        Setting("UCI_Chess960", chess960_, "").assign(value);
    } else if (name != "ponder") {  // that option only tells the GUI that it may send `go ponder`
        fail("unknown option {}", quote(name));
    }
}

void Conversation::bench(Words arguments) {
    // A bench should teach a learning player nothing.
    const Player<Chess> player = choice_.learn ? load_model(choice_.model).player<Chess>() : player_;
    const int depth = arguments.empty() ? default_bench_depth : whole_number("depth", arguments[0], 1, 64);
    engine_.run([player, depth](const SearchSignals& signals) { say(uci::bench(player, depth, signals)); });
}

void Conversation::finish() {
    engine_.stop_waiting_orders();
    engine_.finish(std::chrono::milliseconds(500));
}

}  // namespace chessrl::uci
