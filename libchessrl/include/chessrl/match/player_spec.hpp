#pragma once

#include <chessrl/match/model_names.hpp>
#include <chessrl/match/players.hpp>
#include <chessrl/match/uci_player.hpp>
#include <chessrl/search/levels.hpp>
#include <chessrl/search/model_agents.hpp>

#include <any>

namespace chessrl {

/// A player as the command line names it, with its model loaded, before the game is known.
class PlayerSpec {
public:
    /// Reads `random`, `greedy`, `material`, `heuristic`, `depth:N`, `level:ELO`, `uci:COMMAND`, `engine:NAME`,
    /// `stockfish:ELO`, or a model with or without a prefix such as `alphabeta:`. `patience_seconds` is for outside
    /// engines; see `UciPlayer`.
    explicit PlayerSpec(std::string_view text, double patience_seconds = 10);
    /// A model that plays in one of the `ways_to_play`, or else the way it was trained to.
    PlayerSpec(Model model, std::string name, std::string_view way = "");

    /// Gives the `AgentFactory<G>` for the game of a name.
    using OwnAgents = std::function<std::any(std::string_view game)>;
    /// A player whose agents the caller makes. Its `way` is "mcts" if they search, and otherwise "function".
    PlayerSpec(OwnAgents agents, std::string name, std::string way)
        : name_(std::move(name)), kind_(std::move(way)), own_agents_(std::move(agents)) {}

    /// For records and messages. It shows no path and none of an engine's arguments.
    [[nodiscard]] const std::string& name() const { return name_; }
    void rename(std::string name) { name_ = std::move(name); }
    /// The game that it is bound to, if any. `default` is bound to none, and plays the bundled model of each.
    [[nodiscard]] std::optional<std::string> game() const;
    [[nodiscard]] const std::optional<Model>& model() const { return model_; }
    /// With a model, one of the `ways_to_play`.
    [[nodiscard]] const std::string& way() const { return kind_; }
    /// A hash of all that decides how it plays; see `player_identity.hpp`.
    [[nodiscard]] std::string identity() const;

    /// Takes NAME=VALUE: an option of an outside engine, or one that the model's `PlayStyle` describes. Throws for any
    /// other player.
    void set_option(std::string_view text);
    [[nodiscard]] bool has_options() const;
    /// For games against a person: a policy gets the `sociable_temperature`.
    void vary_games() {
        if (style_) style_->policy.temperature = PlayStyle::sociable_temperature;
    }
    /// Holds a model to a `Level`. Throws for any other player.
    void limit_strength(int elo);

    /// Whether it is `mcts:`, the one way to play that has batches for a device.
    [[nodiscard]] bool has_batches() const { return model_ && kind_ == "mcts"; }
    /// Has its batches evaluated there, if it has any.
    void use(Backend& backend) {
        if (style_) style_->backend = &backend;
    }

    [[nodiscard]] bool is_outside_engine() const {
        return !model_ && (kind_ == "uci" || kind_ == "engine" || kind_ == "stockfish");
    }
    /// Throws unless it is one.
    [[nodiscard]] UciPlayer outside_engine() const;

    template <Game G>
    [[nodiscard]] Player<G> player() const;

private:
    template <Game G>
    [[nodiscard]] Player<G> unnamed_player() const;
    void take_model(PlayingModel playing);
    [[nodiscard]] int number_argument() const;

    std::string name_;
    std::string kind_;
    std::string argument_;
    std::optional<Model> model_;
    bool is_bundled_ = false;
    OwnAgents own_agents_;
    double patience_seconds_ = 0;
    SettingValues engine_options_;
    /// Only with a model.
    std::optional<PlayStyle> style_;
    std::optional<Level> level_;
};

/// Gives the device of this name to the players. Throws if it is a GPU and none of them can use it.
void use_device(std::string_view name, std::initializer_list<PlayerSpec*> players);

/// Numbers the players that have the same name, so that records tell them apart.
void number_namesakes(std::span<PlayerSpec> players);

template <Game G>
Player<G> PlayerSpec::unnamed_player() const {
    if (const auto bound = game(); bound && *bound != G::name) fail("it plays {}, not {}", one_line(*bound), G::name);
    if (own_agents_) return {kind_, std::any_cast<AgentFactory<G>>(own_agents_(G::name))};
    if (model_ && style_) {
        const AgentFactory<G> agents = model_agents<G>(is_bundled_ ? default_model(G::name) : *model_, *style_);
        return {kind_, level_ ? at_level(agents, *level_) : agents};
    }
    if (kind_ == "random") return RandomPlayer{};
    if (kind_ == "greedy") return GreedyPlayer{};
    if (kind_ == "heuristic") return HeuristicPlayer{};
    if (kind_ == "depth") return DepthPlayer{number_argument()};
    if constexpr (std::is_same_v<G, Chess>) {
        if (is_outside_engine()) return outside_engine();
    }
    return MaterialPlayer{};
}

template <Game G>
Player<G> PlayerSpec::player() const {
    return {name_, in_context("player " + quote(name_), [&] { return unnamed_player<G>().make_agent; })};
}

#define CHESSRL_DECLARE(G) extern template Player<G> PlayerSpec::player<G>() const;
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
