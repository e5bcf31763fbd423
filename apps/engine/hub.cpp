#include "hub.hpp"

#include "output.hpp"

namespace chessrl::protocols {
namespace {

void say_error(const std::string& message) { say("error" + hub::argument("message", message)); }

void say_hub_info(const Engine::Order& order, const AnyDecision& decision) {
    constexpr int hub_win = 10000;
    constexpr int most = 100 * static_cast<int>(hub::least_win) - 1;
    const int sign = decision.score > 0 ? 1 : -1;
    const int hundredths = is_mate(decision.score) ? decision.score - sign * (win_score - hub_win)
                                                   : std::clamp(decision.score, -most, most);
    say(fmt::format("info depth={} score={:.2f} nodes={} time={:.3f} nps={:.1f}{}", std::max(decision.depth, 1),
                    hundredths / 100.0, decision.nodes, decision.seconds,
                    static_cast<double>(decision.nodes) / std::max(decision.seconds, 1e-6) / 1e6,
                    hub::argument("pv", join(hub::format_line(order.game, decision.line), " "))));
}

void say_done(const Engine::Order& order, const AnyDecision* decision) {
    if (decision == nullptr) {
        say_error("there is no legal move");
        say("done");
        return;
    }
    say_hub_info(order, *decision);
    const std::vector<std::string> moves = hub::format_line(order.game, decision->line);
    say("done move=" + moves[0] + (moves.size() > 1 ? " ponder=" + moves[1] : ""));
}

}  // namespace

HubConversation::HubConversation(const std::string& model, const std::optional<std::string>& game)
    : Conversation(model, game, "", {say_hub_info, say_done, say_error}), game_(AnyGame(game_name())) {
    hub::variant_of(game_name());
}

bool HubConversation::handle(std::string_view text) try {
    // The protocol has an engine pass over the commands and arguments that it does not know.
    const hub::Line line(text);
    if (line.command == "hub") introduce();
    if (line.command == "init") engine().when_ready([] { say("ready"); });
    if (line.command == "ping") engine().when_ready([] { say("pong"); });
    if (line.command == "new-game") new_game();
    if (line.command == "pos") set_position(line);
    if (line.command == "level") set_level(line);
    if (line.command == "go") search(line);
    if (line.command == "ponder-hit") engine().ponder_hit();
    if (line.command == "stop") engine().stop();
    if (line.command == "set-param" && line["name"] != "variant") options().set(line["name"], line["value"]);
    if (line.command == "set-param" && line["name"] == "variant" && line["value"] != hub::variant_of(game_name()))
        fail("the model plays the variant {}, and not {}", hub::variant_of(game_name()), quote(line["value"]));
    return line.command != "quit";
} catch (const std::exception& error) {
    say_error(error.what());
    return true;
}

void HubConversation::introduce() {
    using Type = Options::Option::Type;
    say("id name=libchessrl version=" CHESSRL_VERSION " author=\"the libchessrl developers\"");
    say(fmt::format("param name=variant value={0} type=enum values=\"{0}\"", hub::variant_of(game_name())));
    for (const Options::Option& option : options().all()) {
        // The protocol has no buttons, and reports only one line of a search.
        if (option.type == Type::button || option.name == "MultiPV") continue;
        std::string name = lower_case(option.name);
        std::ranges::replace(name, ' ', '-');
        const std::string type = option.type == Type::spin ? fmt::format("int min={} max={}", option.low, option.high)
                                 : option.type == Type::check ? "bool"
                                                              : "string";
        say(fmt::format("param name={}{} type={}", name, hub::argument("value", option.usual), type));
    }
    say("wait");
}

void HubConversation::set_position(const hub::Line& line) {
    game_.reset();
    AnyGame game = line.has("pos") ? hub::parse_position(game_name(), line["pos"]) : AnyGame(game_name());
    const std::string moves = line["moves"];
    for (const std::string_view move : split_words(moves)) game->play(hub::parse_move(game, move));
    game_ = std::move(game);
}

void HubConversation::set_level(const hub::Line& line) {
    const auto number = [&](const std::string& name, double unit = 1) {
        const std::optional<double> value = line.has(name) ? parse_real(line[name]) : 0;
        if (!value) fail("{} needs a number, not {}", name, quote(line[name]));
        return static_cast<std::int64_t>(std::clamp(*value * unit, -1e15, 1e15));
    };
    // A limit of zero or less asks for the quickest answer, and not for no limit.
    if (line.has("depth")) limits_.depth = static_cast<int>(std::clamp<std::int64_t>(number("depth"), 1, 1000));
    if (line.has("nodes")) limits_.nodes = std::max<std::int64_t>(number("nodes"), 1);
    if (line.has("move-time")) limits_.movetime = std::max<std::int64_t>(number("move-time", 1000), 1);
    if (line.has("time")) {
        // Here the increment arrives before the move.
        const std::int64_t increment = number("inc", 1000);
        const std::int64_t remaining = number("time", 1000) + increment;
        limits_.clock = GameClock{remaining, increment, number("moves"), remaining, overhead()};
    }
    is_infinite_ = is_infinite_ || line.has("infinite");
}

void HubConversation::search(const hub::Line& line) {
    Limits limits = std::exchange(limits_, {});
    bool is_infinite = std::exchange(is_infinite_, false);
    if (!game_) {
        say_error("there is no position to search");
        say("done");
        return;
    }
    if (limits.depth == 0 && limits.nodes == 0 && limits.movetime == 0 && !limits.clock) {
        is_infinite = is_infinite || line.has("analyze");
        if (!is_infinite) limits.movetime = 1000;
    }
    go({.game = *game_, .limits = limits, .infinite = is_infinite, .ponder = line.has("ponder")});
}

}  // namespace chessrl::protocols
