#pragma once

#include <chessrl/match/detail/players.hpp>
#include <chessrl/match/detail/reference_engines.hpp>
#include <chessrl/search/detail/model_agents.hpp>

// The kinds of player that can be named. A program adds its own with `register_player`.

namespace chessrl {

/// What was said of a player.
struct PlayerRequest {
    /// The text after the colon, unless it names a model.
    std::string argument{};
    /// Only for a way to play a model.
    std::optional<Model> model{};
    /// The options of the library's own ways to play.
    std::optional<PlayStyle> style{};
    /// Those of a kind that `takes_options`. It must refuse any that it does not know, as `assign` does.
    SettingValues options{};
    /// For outside engines; see `UciPlayer`.
    double patience_seconds = 10;
};

/// What holds of a kind of player in every game.
struct PlayerKind {
    /// As an `argument`, it makes the kind a way to play a model. A model may also name that way as its `plays`.
    static constexpr std::string_view model_argument = "MODEL";

    std::string name;
    /// What stands for the text after the colon in the help, such as "N". Empty if the kind takes none.
    std::string argument{};
    bool takes_options = false;
    /// Whether it says how good its move is, as `datagen` needs.
    bool gives_scores = true;
    /// Only for an engine in another process: how to start it.
    std::function<UciPlayer(const std::string& argument)> engine{};
    /// What bounds the time that it takes for a move.
    enum class Effort : std::uint8_t { limits, no_search, own_depth } effort = Effort::limits;

    [[nodiscard]] bool plays_models() const { return argument == model_argument; }
};

template <Game G>
using AgentsOfKind = std::function<AgentFactory<G>(const PlayerRequest&)>;

/// The library's kinds, and then those that the program has registered for any game.
const std::vector<PlayerKind>& player_kinds();
/// Null if there is none of this name.
const PlayerKind* find_player_kind(std::string_view name);
/// The kinds as a user writes them, such as "random, depth:N": the ways to play a model, or all the others.
std::string player_kinds_text(bool that_play_models);

namespace detail {

template <Game G>
struct CatalogPlayer {
    PlayerKind kind;
    AgentsOfKind<G> agents;
};

/// Throws if the name cannot be typed as a player's, or stands for another kind in another game.
void add_player_kind(const PlayerKind& kind);
/// The kinds that run outside engines.
std::vector<PlayerKind> engine_kinds();
UciPlayer requested_engine(const PlayerKind& kind, const PlayerRequest& request);
int number_after(std::string_view kind, std::string_view argument);

template <Game G>
std::vector<CatalogPlayer<G>> built_in_players() {
    using enum PlayerKind::Effort;
    const auto always = [](auto player) {
        return [player](const PlayerRequest&) { return Player<G>(player).make_agent; };
    };
    std::vector<CatalogPlayer<G>> players{
        {{.name = "random", .gives_scores = false, .effort = no_search}, always(RandomPlayer{})},
        {{.name = "greedy", .gives_scores = false, .effort = no_search}, always(GreedyPlayer{})},
        {{"material"}, always(MaterialPlayer{})},
        {{"heuristic"}, always(HeuristicPlayer{})},
        {{.name = "depth", .argument = "N", .effort = own_depth}, [](const PlayerRequest& request) {
             return Player<G>(DepthPlayer{number_after("depth", request.argument)}).make_agent;
         }}};
    for (const PlayerKind& kind : engine_kinds()) {
        players.push_back({kind, [kind](const PlayerRequest& request) {
                               return Player<G>(requested_engine(kind, request)).make_agent;
                           }});
    }
    for (const std::string way : ways_to_play) {
        const PlayerKind kind{.name = way,
                              .argument = std::string(PlayerKind::model_argument),
                              .effort = way == "policy" || way == "afterstate" ? no_search : limits};
        players.push_back({kind, [](const PlayerRequest& request) {
                               return model_agents<G>(request.model.value(), request.style.value());
                           }});
    }
    return players;
}

template <Game G>
std::vector<CatalogPlayer<G>>& players_of_game() {
    static std::vector<CatalogPlayer<G>> players = built_in_players<G>();
    return players;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define CHESSRL_DECLARE(G) extern template std::vector<CatalogPlayer<G>>& players_of_game<G>();
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace detail

/// Lets every command name a kind of player of your own, in one game. Call it before they run, and once for each game
/// that the kind plays. See docs/own-game.md.
template <Game G>
void register_player(const PlayerKind& kind, AgentsOfKind<G> agents) {
    for (const auto& known : detail::players_of_game<G>()) {
        if (known.kind.name == kind.name) fail("{} already has a player {}", G::name, quote(kind.name));
    }
    detail::add_player_kind(kind);
    detail::players_of_game<G>().push_back({kind, std::move(agents)});
}

/// Throws if the kind does not play this game.
template <Game G>
AgentFactory<G> agents_of_kind(std::string_view kind, const PlayerRequest& request) {
    for (const auto& known : detail::players_of_game<G>()) {
        if (known.kind.name == kind) return known.agents(request);
    }
    fail("{} does not play {}", kind, G::name);
}

}  // namespace chessrl
