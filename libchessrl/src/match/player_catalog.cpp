#include <chessrl/match/detail/model_names.hpp>
#include <chessrl/match/detail/player_catalog.hpp>

#include <algorithm>

namespace chessrl {

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define CHESSRL_DEFINE(G) template std::vector<detail::CatalogPlayer<G>>& detail::players_of_game<G>();
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

namespace {

std::vector<PlayerKind>& known_player_kinds() {
    static std::vector<PlayerKind> kinds = [] {
        std::vector<PlayerKind> built_in;
        for (const auto& player : detail::built_in_players<Chess>()) built_in.push_back(player.kind);
        return built_in;
    }();
    return kinds;
}

}  // namespace

const std::vector<PlayerKind>& player_kinds() { return known_player_kinds(); }

const PlayerKind* find_player_kind(std::string_view name) {
    const auto found = std::ranges::find(player_kinds(), name, &PlayerKind::name);
    return found == player_kinds().end() ? nullptr : &*found;
}

std::string player_kinds_text(bool that_play_models) {
    std::vector<std::string> forms;
    for (const PlayerKind& kind : player_kinds()) {
        if (kind.plays_models() == that_play_models)
            forms.push_back(kind.argument.empty() ? kind.name : kind.name + ":" + kind.argument);
    }
    return join(forms, ", ");
}

void detail::add_player_kind(const PlayerKind& kind) {
    const bool is_word = !kind.name.empty() &&
                         kind.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
    if (!is_word) fail("a player's name has only small letters, digits, - and _, and is not {}", quote(kind.name));
    const PlayerKind* known = find_player_kind(kind.name);
    const bool differs =
        known != nullptr && (known->argument != kind.argument || known->takes_options != kind.takes_options ||
                             known->gives_scores != kind.gives_scores || known->engine);
    if (differs || is_built_in_model_name(kind.name) || kind.name == "level" || kind.name + ":" == built_in_prefix)
        fail("{} already names another kind of player", quote(kind.name));
    if (known == nullptr) known_player_kinds().push_back(kind);
}

std::vector<PlayerKind> detail::engine_kinds() {
    const auto kind = [](const char* name, const char* argument, UciPlayer (*engine)(const std::string&)) {
        return PlayerKind{.name = name, .argument = argument, .takes_options = true, .engine = engine};
    };
    return {kind("uci", "COMMAND", [](const std::string& command) { return UciPlayer{split_command(command)}; }),
            kind("hub", "COMMAND",
                 [](const std::string& command) {
                     return UciPlayer{.command = split_command(command), .protocol = Protocol::hub};
                 }),
            kind("ugi", "COMMAND",
                 [](const std::string& command) {
                     return UciPlayer{.command = split_command(command), .protocol = Protocol::ugi};
                 }),
            kind("engine", "NAME", [](const std::string& name) { return find_reference_engine(name).player(); }),
            kind("stockfish", "ELO",
                 [](const std::string& elo) { return UciPlayer::stockfish(number_after("stockfish", elo)); })};
}

UciPlayer detail::requested_engine(const PlayerKind& kind, const PlayerRequest& request) {
    UciPlayer engine = kind.engine(request.argument);
    engine.patience_seconds = request.patience_seconds;
    engine.options.insert(engine.options.end(), request.options.begin(), request.options.end());
    return engine;
}

int detail::number_after(std::string_view kind, std::string_view argument) {
    const auto value = parse_unsigned(argument);
    if (!value || *value > 100'000) fail("{}: must be followed by a whole number, not {}", kind, quote(argument));
    return static_cast<int>(*value);
}

}  // namespace chessrl
