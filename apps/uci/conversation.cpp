#include "conversation.hpp"

#include <chessrl/core/threads.hpp>
#include <chessrl/engine.hpp>

#include <random>

#ifdef CHESSRL_UCI_LEARNS
#include <chessrl/chessrl.hpp>
#endif

#include "bench.hpp"
#include "describe.hpp"
#include "genfens.hpp"
#include "output.hpp"

namespace chessrl::uci {

Conversation::Conversation(const std::string& model)
    : first_model_(model),
      choice_{model},
      playing_(find_playing_model(model)),
      player_(plain_player()),
      engine_(
          player_, agent_options_,
          {[this](const auto& order, const auto& so_far) { say_info(order, so_far, shows_wdl_); },
           [this](const auto& order, const auto* decision) { say_decision(order, decision, shows_wdl_); }, say_note}) {
    add_search_options();
    add_player_options();
}

void Conversation::add_search_options() {
    options_.add_spin("Hash", static_cast<int>(agent_options_.hash_bytes >> 20), 1, 16384,
                      [this](std::size_t megabytes) {
                          install_player({.hash_bytes = megabytes << 20, .threads = agent_options_.threads});
                      });
    options_.add_button("Clear Hash", [this] { engine_.new_game(game_seed()); });
    options_.add_spin("Threads", 1, 1, 256, [this](int threads) {
        install_player({.hash_bytes = agent_options_.hash_bytes, .threads = std::make_shared<ThreadExecutor>(threads)});
    });
    options_.add_spin("MultiPV", 1, 1, 256, [this](int lines) { lines_ = lines; });
    options_.add_spin("Move Overhead", static_cast<int>(overhead_), 0, 5000,
                      [this](int overhead) { overhead_ = overhead; });
    // This one only tells the GUI that it may send `go ponder`.
    options_.add_check("Ponder", [](bool /*may_ponder*/) {});
    options_.add_check("UCI_Chess960", [this](bool on) { chess960_ = on; });
    options_.add_check("UCI_ShowWDL", [this](bool on) { shows_wdl_ = on; });
    options_.add_string("SyzygyPath", "", [this](const std::string& path) {
        has_table_path_ = !path.empty();
        engine_.run([this, path](const SearchSignals&) {
            if (const std::string found = tables_.open(path); !found.empty()) say_note(found);
        });
    });
    for (const Tunable& tunable : tunables()) {
        options_.add_spin(std::string(tunable.name), *tunable.value, tunable.low, tunable.high,
                          [this, tunable](int value) {
                              engine_.run([tunable, value](const SearchSignals&) { *tunable.value = value; });
                          });
    }
}

void Conversation::change_choice(auto Choice::* field, const auto& value) {
    Choice changed = choice_;
    changed.*field = value;
    if (changed != choice_) choose_player(changed);
}

void Conversation::add_player_options() {
    const bool is_bundled = first_model_ == bundled_model_name;
    options_.add_string("Model", is_bundled ? "default" : first_model_, [this, is_bundled](const std::string& name) {
        Choice changed = choice_;
        // A GUI sends back the default that it was told, and that still means the bundled model.
        changed.model = name.empty() || (name == "default" && is_bundled) ? first_model_ : name;
        // The same file is read again, since it may have been trained further, unless that would drop what was learned.
        if (changed != choice_ || !choice_.learn) choose_player(changed);
    });
    options_.add_check("UCI_LimitStrength", [this](bool on) {
        if (std::exchange(limits_strength_, on) != on) install_player(agent_options_);
    });
    options_.add_spin("UCI_Elo", elo_, Level::lowest_elo, Level::highest_elo, [this](int elo) {
        if (std::exchange(elo_, elo) != elo && limits_strength_) install_player(agent_options_);
    });
    options_.add_spin("Temperature", 0, 0, 1000,
                      [this](int hundredths) { change_choice(&Choice::temperature, hundredths); });
    options_.add_spin("Seed", 0, 0, INT32_MAX, [this](int seed) {
        if (std::exchange(seed_, seed) != seed) engine_.new_game(game_seed());
    });
#ifdef CHESSRL_UCI_LEARNS
    options_.add_check("Learn", [this](bool on) { change_choice(&Choice::learn, on); });
    options_.add_string("Learn File", "",
                        [this](const std::string& file) { change_choice(&Choice::learn_file, file); });
#endif
}

Player<Chess> Conversation::plain_player() const {
    return {"model", model_agents<Chess>(playing_.model, playing_.style)};
}

std::uint64_t Conversation::game_seed() const {
    const bool should_vary = limits_strength_ || choice_.temperature > 0;
    return seed_ == 0 && should_vary ? std::random_device()() : seed_;
}

void Conversation::choose_player(const Choice& choice) {
    PlayingModel playing = find_playing_model(choice.model);
    const SettingList settings = playing.style.describe();
    if (choice.temperature > 0 && !settings.empty())
        find_setting(settings, "temperature").assign(fmt::format("{}", choice.temperature / 100.0));
    Player<Chess> player{"model", model_agents<Chess>(playing.model, playing.style)};
#ifdef CHESSRL_UCI_LEARNS
    const auto announce = [](const std::filesystem::path& file) { say_note("learning into " + file.string()); };
    if (choice.learn) player = learning_player<Chess>({playing.model, choice.learn_file, announce});
#endif
    choice_ = choice;
    playing_ = std::move(playing);
    player_ = std::move(player);
    install_player(agent_options_);
}

void Conversation::install_player(const AgentOptions& options) {
    const Player<Chess> player =
        limits_strength_ ? Player<Chess>{player_.name, at_level(player_.make_agent, Level(elo_))} : player_;
    engine_.set_player(player, options, game_seed());
    agent_options_ = options;
}

bool Conversation::handle(std::string_view line) {
    const std::vector<std::string_view> words = split_words(line);
    try {
        // The protocol has an engine pass over unknown words, and read the rest of the line.
        for (auto word = words.begin(); word != words.end(); ++word) {
            if (*word == "quit") return false;
            if (run(*word, {word + 1, words.end()})) return true;
        }
        if (!words.empty()) say_note("unknown command " + quote(words[0]));
    } catch (const std::exception& error) {
        say_note(fmt::format("ignored: {}", error.what()));
    }
    return true;
}

bool Conversation::run(std::string_view command, Words arguments) {
    const chess::Position& position = game_.position();
    if (command == "uci") {
        say("id name libchessrl " CHESSRL_VERSION "\nid author the libchessrl developers");
        options_.declare();
        say("uciok");
    } else if (command == "isready") {
        engine_.when_ready([] { say("readyok"); });
    } else if (command == "setoption") {
        const auto [name, value] = parse_option(arguments);
        options_.set(name, value);
    } else if (command == "ucinewgame") {
        engine_.new_game(game_seed());
    } else if (command == "position") {
        game_ = parse_position_command(arguments, chess960_);
    } else if (command == "go") {
        go(arguments);
    } else if (command == "stop") {
        engine_.stop();
    } else if (command == "ponderhit") {
        engine_.ponder_hit();
    } else if (command == "d") {
        engine_.run([this, position](const SearchSignals&) { say(describe_position(position, tables_)); });
    } else if (command == "eval") {
        engine_.run([text = describe_evaluation(position, playing_.model)](const SearchSignals&) { say(text); });
    } else if (command == "bench") {
        const int depth = arguments.empty() ? default_bench_depth : whole_number("depth", arguments[0], 1, 64);
        engine_.run(
            [player = plain_player(), depth](const SearchSignals& signals) { say(bench(player, depth, signals)); });
    } else if (command == "genfens") {
        engine_.run([generator = OpeningGenerator(arguments, chess960_),
                     player = plain_player()](const SearchSignals& signals) { generator.run(player, signals); });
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
    Engine<Chess>::Order order = parse_go(arguments, game_, overhead_, say_note);
    const bool is_alpha_beta = !choice_.learn && playing_.style.way == "alphabeta";
    order.lines = is_alpha_beta ? lines_ : 1;
    if (has_table_path_ && !limits_strength_) order.tablebase = &tables_;

    const bool has_threads = agent_options_.threads && agent_options_.threads->workers() > 1;
    if (!is_alpha_beta && (lines_ > 1 || has_threads))
        say_note("this model does not play by alpha-beta, so it has one thread and one line");
    if (choice_.temperature > 0 && playing_.style.describe().empty())
        say_note("this model does not play by a policy, so Temperature has no effect");
    engine_.go(std::move(order));
}

void Conversation::finish() {
    engine_.stop_waiting_orders();
    engine_.finish(std::chrono::milliseconds(500));
}

}  // namespace chessrl::uci
