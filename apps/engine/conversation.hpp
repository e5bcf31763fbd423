#pragma once

#include <chessrl/engine.hpp>

#include "options.hpp"

namespace chessrl::protocols {

/// What an engine does in every protocol: it holds the model, the options and the `Engine`. A protocol only reads and
/// writes the lines.
class Conversation {
public:
    virtual ~Conversation() = default;

    /// Answers standard input until it closes, or says `quit`.
    void serve();
    /// The input has closed: a search with a limit gets a moment to finish, so that piped commands work.
    void finish();

protected:
    /// `model` may follow a way to play. `game` says which bundled model `default` is, and any other must be for that
    /// game. Options that only the protocol defines start with `prefix`. The callbacks may not use the conversation.
    Conversation(const std::string& model, const std::optional<std::string>& game, std::string_view prefix,
                 const Engine::Callbacks& callbacks);

    /// The options that say who plays.
    struct Choice {
        std::string model;
        /// In hundredths.
        int temperature = 0;
        bool learn = false;
        /// Empty for a name that is not in use.
        std::string learn_file{};

        bool operator==(const Choice&) const = default;
    };
    using AgentMaker = std::function<AnyAgent(const AgentOptions&, std::optional<Level>)>;

    /// Acts on one line. False after `quit`.
    virtual bool handle(std::string_view line) = 0;
    /// How the chosen model plays.
    [[nodiscard]] virtual AgentMaker player_for(const Choice& choice, const PlayingModel& playing) const;

    /// Sets one field of the choice. A GUI may repeat its options, so an unchanged one does nothing.
    void change_choice(auto Choice::* field, const auto& value) {
        Choice changed = choice_;
        changed.*field = value;
        if (changed != choice_) choose_player(changed);
    }
    /// Ends all searches and tasks, and waits for them. A class whose members they use calls it in its destructor.
    void halt() {
        engine_.stop();
        engine_.finish(std::chrono::milliseconds(1));
    }
    void new_game() { engine_.new_game(game_seed()); }
    /// Starts a search under the options.
    void go(Engine::Order order);

    [[nodiscard]] const PlayingModel& playing() const { return playing_; }
    [[nodiscard]] const std::string& game_name() const { return playing_.model.game; }
    [[nodiscard]] bool limits_strength() const { return limits_strength_; }
    /// The milliseconds that each move keeps back.
    [[nodiscard]] std::int64_t overhead() const { return overhead_; }
    Options& options() { return options_; }
    Engine& engine() { return engine_; }

private:
    void add_search_options();
    void add_player_options(const std::string& prefix);
    /// Changes nothing if it throws.
    void choose_player(const Choice& choice);
    /// Gives the engine the player, held to its level, with these options.
    void install_player(const AgentOptions& options);
    [[nodiscard]] std::uint64_t game_seed() const;
    [[nodiscard]] std::optional<Level> level() const {
        return limits_strength_ ? std::optional(Level(elo_)) : std::nullopt;
    }

    std::string first_model_;
    Choice choice_;
    PlayingModel playing_;
    AgentMaker player_;
    std::function<void(const std::string&)> note_;
    bool limits_strength_ = false;
    int elo_ = 1400;
    /// At zero, each game at a level or a temperature gets a new one.
    int seed_ = 0;
    int lines_ = 1;
    AgentOptions agent_options_;
    std::int64_t overhead_ = GameClock{}.overhead;
    Options options_;
    Engine engine_;
};

}  // namespace chessrl::protocols
