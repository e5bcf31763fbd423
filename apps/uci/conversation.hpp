#pragma once

#include <chessrl/match/player_spec.hpp>

#include "commands.hpp"

namespace chessrl::uci {

/// One conversation with a GUI, answered on standard output.
class Conversation {
public:
    explicit Conversation(const std::string& model);

    /// Acts on one line. False after `quit`.
    bool handle(std::string_view line);
    /// It runs on the engine's thread.
    void bench(Words arguments);
    /// The input has closed: a search with a limit gets a moment to finish, so that piped commands work.
    void finish();

private:
    /// The options that say who plays.
    struct Choice {
        std::string model;
        bool learn = false;
        /// Empty for a name that is not in use.
        std::string learn_file{};

        bool operator==(const Choice&) const = default;
    };

    Conversation(const std::string& model, const PlayerSpec& spec);

    /// False if the word is no command.
    bool run(std::string_view command, Words arguments);
    void go(Words arguments);
    void identify() const;
    void set_option(const std::string& name, const std::string& value);
    /// Changes nothing if it throws.
    void choose_player(const Choice& choice);

    std::string first_model_;
    Choice choice_;
    Player<Chess> player_;
    /// Whether the player can use more threads, and follow more lines.
    bool alpha_beta_;
    int lines_ = 1;
    AgentOptions agent_options_;
    std::int64_t overhead_ = GameClock{}.overhead;
    bool chess960_ = false;
    GameState<Chess> game_;
    Engine<Chess> engine_;
};

/// Writes a whole line and flushes it, from any thread.
void say(std::string_view line);

}  // namespace chessrl::uci
