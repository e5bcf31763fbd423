#include "uci.hpp"

#include "output.hpp"

namespace chessrl::protocols {
namespace {

std::string uci_score(int score) {
    if (is_mate(score)) return fmt::format("mate {}", moves_to_mate(score));
    // A win in the tables is 20000 less the plies to it, as GUIs know it from Stockfish.
    const int shift = is_decisive(score) ? tablebase_score - max_evaluation : 0;
    return fmt::format("cp {}", score > 0 ? score - shift : score + shift);
}

/// An `info` line for each line of the search.
void say_info(const Engine::Order& order, const AnyDecision& decision, const UciConversation::ScoreRemark& remark) {
    for (std::size_t place = 0; place <= decision.others.size(); ++place) {
        const AnyDecision& line = place == 0 ? decision : decision.others[place - 1];
        std::string text = fmt::format("info depth {} seldepth {}", std::max(line.depth, 1),
                                       std::max(decision.selective_depth, static_cast<int>(line.line.size())));
        if (order.lines > 1) text += fmt::format(" multipv {}", place + 1);
        // A mate whose line ends early comes from the hash table, and there may be a shorter one.
        const bool is_recalled_mate =
            line.score > 0 && is_mate(line.score) && std::ssize(line.line) < win_score - line.score;
        text += fmt::format(" score {}{}", uci_score(line.score),
                            line.is_lower_bound || is_recalled_mate ? " lowerbound" : "");
        if (remark) text += remark(order.game, line.score);
        say(fmt::format("{} nodes {} nps {:.0f} hashfull {} tbhits {} time {:.0f} pv {}", text, decision.nodes,
                        static_cast<double>(decision.nodes) / std::max(decision.seconds, 1e-6), decision.hash_fill,
                        decision.tablebase_hits, decision.seconds * 1000, join(line.line, " ")));
    }
}

Engine::Callbacks uci_callbacks(const UciConversation::ScoreRemark& remark) {
    const auto say_progress = [=](const Engine::Order& order, const AnyDecision& so_far) {
        say_info(order, so_far, remark);
    };
    const auto say_decision = [=](const Engine::Order& order, const AnyDecision* decision) {
        if (decision == nullptr) {
            const bool has_lost = reward(order.game->outcome().result, order.game->side_to_move()) < 0;
            say(has_lost ? "info depth 0 score mate 0" : "info depth 0 score cp 0");
            say("bestmove 0000");
            return;
        }
        say_info(order, *decision, remark);
        const std::vector<std::string>& moves = decision->line;
        say(moves.size() > 1 ? fmt::format("bestmove {} ponder {}", moves[0], moves[1]) : "bestmove " + moves[0]);
    };
    return {say_progress, say_decision, say_note};
}

std::string uci_declaration(const Options::Option& option) {
    using Type = Options::Option::Type;
    if (option.type == Type::spin)
        return fmt::format("spin default {} min {} max {}", option.usual, option.low, option.high);
    if (option.type == Type::check) return "check default " + option.usual;
    if (option.type == Type::string) return "string default " + (option.usual.empty() ? "<empty>" : option.usual);
    return "button";
}

}  // namespace

void say_note(const std::string& message) { say("info string " + one_line(message)); }

UciConversation::UciConversation(const std::string& protocol, const std::string& model,
                                 const std::optional<std::string>& game, const ScoreRemark& remark)
    : Conversation(model, game, protocol == "uci" ? "UCI_" : "UGI_", uci_callbacks(remark)),
      protocol_(protocol),
      game_(game_name()) {
    if (protocol == "uci" && game_name() != Chess::name)
        fail("UCI is a protocol for chess, and the model plays {}; give --protocol ugi", one_line(game_name()));
    // This one only tells the GUI that it may send `go ponder`.
    options().add_check("Ponder", [](bool /*may_ponder*/) {});
    if (game_name() == Chess::name) options().add_check("UCI_Chess960", [this](bool on) { chess960_ = on; });
}

bool UciConversation::handle(std::string_view line) {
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

bool UciConversation::run(std::string_view command, Words arguments) {
    if (command == protocol_) {
        introduce();
    } else if (command == "isready") {
        engine().when_ready([] { say("readyok"); });
    } else if (command == "setoption") {
        const auto [name, value] = parse_option(arguments);
        options().set(name, value);
    } else if (command == protocol_ + "newgame") {
        new_game();
    } else if (command == "position") {
        game_ = game_from(PositionCommand(arguments));
    } else if (command == "go") {
        go(parse_go(arguments, game_, overhead(), say_note));
    } else if (command == "stop") {
        engine().stop();
    } else if (command == "ponderhit") {
        engine().ponder_hit();
    } else if (command == "query" && protocol_ == "ugi") {
        say(fmt::format("response {}", answer(arguments.empty() ? "" : arguments[0])));
    } else {
        return command == "debug" || command == "register";  // there is nothing to switch on, or to register
    }
    return true;
}

void UciConversation::introduce() {
    say("id name libchessrl " CHESSRL_VERSION "\nid author the libchessrl developers");
    for (const Options::Option& option : options().all())
        say(fmt::format("option name {} type {}", option.name, uci_declaration(option)));
    say(protocol_ + "ok");
}

AnyGame UciConversation::game_from(const PositionCommand& command) const {
    // A GUI must get a move, so castling rights that only Chess960 could have are dropped, and not refused.
    AnyGame game =
        game_name() == Chess::name && command.start
            ? AnyGame(GameState<Chess>(chess::parse_fen(*command.start, chess960_, chess::Chess960Rights::drop)))
            : AnyGame(game_name(), command.start, chess960_);
    for (const std::string_view move : command.moves) game->play(move);
    return game;
}

std::string_view UciConversation::answer(std::string_view question) const {
    constexpr std::array results{"none", "p1win", "p2win", "draw"};
    if (question == "result") return results.at(static_cast<std::size_t>(game_->outcome().result));
    if (question == "gameover") return game_->outcome().over() ? "true" : "false";
    if (question == "p1turn") return game_->side_to_move() == white ? "true" : "false";
    fail("query takes gameover, p1turn or result, not {}", quote(question));
}

}  // namespace chessrl::protocols
