#pragma once

#include <chessrl/match/detail/model_names.hpp>
#include <chessrl/match/detail/player_catalog.hpp>
#include <chessrl/search/detail/levels.hpp>

#include <any>

namespace chessrl {

/// A player as the command line names it, with its model loaded, before the game is known.
class PlayerSpec {
public:
    /// Reads one of the `player_kinds` with its argument, `level:ELO`, or a model, which plays the way it was trained
    /// to. `patience_seconds` is for outside engines; see `UciPlayer`.
    explicit PlayerSpec(std::string_view text, double patience_seconds = 10);
    /// A model that plays in the given way, or else the way it was trained to.
    PlayerSpec(Model model, std::string name, std::string_view way = "");

    /// Gives the `AgentFactory<G>` for the game of a name.
    using OwnAgents = std::function<std::any(std::string_view game)>;
    /// A player whose agents the caller makes. Its `way` is "mcts" if they search, and otherwise "function".
    PlayerSpec(OwnAgents agents, std::string name, const std::string& way)
        : name_(std::move(name)), kind_{.name = way, .gives_scores = way == "mcts"}, own_agents_(std::move(agents)) {}

    /// For records and messages. It shows no path and none of an engine's arguments.
    [[nodiscard]] const std::string& name() const { return name_; }
    void rename(std::string name) { name_ = std::move(name); }
    /// The game that it is bound to, if any. `default` is bound to none, and plays the bundled model of each.
    [[nodiscard]] std::optional<std::string> game() const;
    [[nodiscard]] const std::optional<Model>& model() const { return request_.model; }
    /// The name of its kind. With a model, that is the way it plays.
    [[nodiscard]] const std::string& way() const { return kind_.name; }
    [[nodiscard]] PlayerKind::Effort effort() const { return kind_.effort; }
    [[nodiscard]] bool gives_scores() const { return kind_.gives_scores; }
    /// Throws unless it does, and can play the game of this name.
    void require_scores(std::string_view wanted) const;
    /// A limit of about this many nodes a move, which is a soft one for the alpha-beta search.
    [[nodiscard]] Limits node_limits(std::uint64_t nodes) const {
        return way() == "alphabeta" || way() == "material" ? soft_limits(nodes) : Limits{.nodes = nodes};
    }
    /// The least search that gives a score. It stands in for a static score, if the player has none.
    [[nodiscard]] Limits shallowest_limits() const { return has_batches() ? Limits{.nodes = 1} : Limits{.depth = 1}; }
    /// A hash of all that decides how it plays; see `player_identity.hpp`.
    [[nodiscard]] std::string identity() const;

    /// Takes NAME=VALUE: an option of a kind that takes options, or one that the model's `PlayStyle` describes. Throws
    /// for any other player.
    void set_option(std::string_view text);
    [[nodiscard]] bool has_options() const;
    /// For games against a person: a policy gets the `sociable_temperature`.
    void vary_games() {
        if (request_.style) request_.style->policy.temperature = PlayStyle::sociable_temperature;
    }
    /// Holds a model to a `Level`. Throws for any other player.
    void limit_strength(int elo);
    /// The same for any player that can choose among some of the moves, in place of an earlier level.
    void hold_to(Level level) { level_ = level; }

    /// Whether it is `mcts:`, the one way to play that has batches for a device.
    [[nodiscard]] bool has_batches() const { return model() && way() == "mcts"; }
    /// Has its batches evaluated there, if it has any.
    void use(Backend& backend) {
        if (request_.style) request_.style->backend = &backend;
    }

    [[nodiscard]] bool is_outside_engine() const { return static_cast<bool>(kind_.engine); }
    /// Throws unless it is one.
    [[nodiscard]] UciPlayer outside_engine() const;

    template <Game G>
    [[nodiscard]] Player<G> player() const;

private:
    template <Game G>
    [[nodiscard]] Player<G> unnamed_player() const;
    /// An empty `way` is the model's own.
    void take_model(Model model, std::string_view way);

    std::string name_;
    PlayerKind kind_;
    PlayerRequest request_;
    bool is_bundled_ = false;
    OwnAgents own_agents_;
    std::optional<Level> level_;
};

/// All that a PLAYER may be, as a list for messages.
std::string player_forms();

/// Gives the device of this name to the players. Throws if it is a GPU and none of them can use it.
void use_device(std::string_view name, std::initializer_list<PlayerSpec*> players);

/// Tells apart the players that have the same name: models by the folders above them, and the rest by numbers.
void number_namesakes(std::span<PlayerSpec> players);

template <Game G>
Player<G> PlayerSpec::unnamed_player() const {
    if (const auto bound = game(); bound && *bound != G::name) fail("it plays {}, not {}", one_line(*bound), G::name);
    if (own_agents_) return {way(), std::any_cast<AgentFactory<G>>(own_agents_(G::name))};
    PlayerRequest request = request_;
    if (is_bundled_) request.model = default_model(G::name);
    const AgentFactory<G> agents = agents_of_kind<G>(way(), request);
    return {way(), level_ ? at_level(agents, *level_) : agents};
}

template <Game G>
Player<G> PlayerSpec::player() const {
    return {name_, in_context("player " + quote(name_), [&] { return unnamed_player<G>().make_agent; })};
}

#define CHESSRL_DECLARE(G) extern template Player<G> PlayerSpec::player<G>() const;
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
