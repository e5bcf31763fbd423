#include "chess_conversation.hpp"

#ifdef CHESSRL_UCI_LEARNS
#include <chessrl/chessrl.hpp>
#endif

#include "../engine/output.hpp"
#include "bench.hpp"
#include "describe.hpp"
#include "genfens.hpp"
#include "win_rate.hpp"

namespace chessrl::uci {

using protocols::say;
using protocols::say_note;
using protocols::whole_number;

ChessConversation::ChessConversation(const std::string& model, const std::shared_ptr<std::atomic<bool>>& shows_wdl)
    : UciConversation("uci", model, std::string(Chess::name),
                      [shows_wdl](const AnyGame& game, int score) -> std::string {
                          if (!*shows_wdl) return "";
                          const auto [wins, draws, losses] = expected_results(game.as<Chess>().position(), score);
                          return fmt::format(" wdl {} {} {}", wins, draws, losses);
                      }) {
    options().add_check("UCI_ShowWDL", [shows_wdl](bool on) { *shows_wdl = on; });
    options().add_string("SyzygyPath", "", [this](const std::string& path) {
        has_table_path_ = !path.empty();
        engine().run([this, path](const SearchSignals&) {
            if (const std::string found = tables_.open(path); !found.empty()) say_note(found);
        });
    });
    for (const Tunable& tunable : tunables()) {
        options().add_spin(std::string(tunable.name), *tunable.value, tunable.low, tunable.high,
                           [this, tunable](int value) {
                               engine().run([tunable, value](const SearchSignals&) { *tunable.value = value; });
                           });
    }
#ifdef CHESSRL_UCI_LEARNS
    options().add_check("Learn", [this](bool on) { change_choice(&Choice::learn, on); });
    options().add_string("Learn File", "",
                         [this](const std::string& file) { change_choice(&Choice::learn_file, file); });
#endif
}

Player<Chess> ChessConversation::plain_player() const {
    return {"model", model_agents<Chess>(playing().model, playing().style)};
}

ChessConversation::AgentMaker ChessConversation::player_for(const Choice& choice, const PlayingModel& playing) const {
#ifdef CHESSRL_UCI_LEARNS
    if (choice.learn) {
        const auto announce = [](const std::filesystem::path& file) { say_note("learning into " + file.string()); };
        const AgentFactory<Chess> agents =
            learning_player<Chess>({playing.model, choice.learn_file, announce}).make_agent;
        return [agents](const AgentOptions& options, std::optional<Level> level) {
            return AnyAgent((level ? at_level(agents, *level) : agents)(options));
        };
    }
#endif
    return UciConversation::player_for(choice, playing);
}

bool ChessConversation::run(std::string_view command, Words arguments) {
    const chess::Position& position = game().as<Chess>().position();
    if (command == "go" && !arguments.empty() && arguments[0] == "perft") {
        const int depth = whole_number("perft", arguments.size() > 1 ? arguments[1] : "", 1, 64);
        engine().run([depth, position](const SearchSignals& signals) { say(divide(position, depth, signals)); });
    } else if (command == "go") {
        Engine::Order order = protocols::parse_go(arguments, game(), overhead(), say_note);
        if (has_table_path_ && !limits_strength()) order.tablebase = static_cast<const Tablebase<Chess>*>(&tables_);
        go(std::move(order));
    } else if (command == "d") {
        engine().run([this, position](const SearchSignals&) { say(describe_position(position, tables_)); });
    } else if (command == "eval") {
        engine().run([text = describe_evaluation(position, playing().model)](const SearchSignals&) { say(text); });
    } else if (command == "bench") {
        const int depth = arguments.empty() ? default_bench_depth : whole_number("depth", arguments[0], 1, 64);
        engine().run(
            [player = plain_player(), depth](const SearchSignals& signals) { say(bench(player, depth, signals)); });
    } else if (command == "genfens") {
        engine().run([generator = OpeningGenerator(arguments, chess960()),
                      player = plain_player()](const SearchSignals& signals) { generator.run(player, signals); });
    } else {
        return UciConversation::run(command, arguments);
    }
    return true;
}

}  // namespace chessrl::uci
