#pragma once

#include <chessrl/engine.hpp>

#include "commands.hpp"
#include "options.hpp"
#include "syzygy.hpp"

namespace chessrl::uci {

/// One conversation with a GUI, answered on standard output.
class Conversation {
public:
    explicit Conversation(const std::string& model);

    /// Acts on one line. False after `quit`.
    bool handle(std::string_view line);
    /// False if the word is no command. Throws if its arguments are bad.
    bool run(std::string_view command, Words arguments);
    /// The input has closed: a search with a limit gets a moment to finish, so that piped commands work.
    void finish();

private:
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

    void add_search_options();
    void add_player_options();
    /// Changes nothing if it throws.
    void choose_player(const Choice& choice);
    /// Sets one field of the choice. A GUI may repeat its options, so an unchanged one does nothing.
    void change_choice(auto Choice::* field, const auto& value);
    /// Gives the engine the player, held to its level, with these options.
    void install_player(const AgentOptions& options);
    /// The model alone, at its full strength, and not learning.
    [[nodiscard]] Player<Chess> plain_player() const;
    [[nodiscard]] std::uint64_t game_seed() const;
    void go(Words arguments);

    std::string first_model_;
    Choice choice_;
    PlayingModel playing_;
    Player<Chess> player_;
    bool limits_strength_ = false;
    int elo_ = 1400;
    /// At zero, each game at a level or a temperature gets a new one.
    int seed_ = 0;
    int lines_ = 1;
    AgentOptions agent_options_;
    std::int64_t overhead_ = GameClock{}.overhead;
    bool chess960_ = false;
    std::atomic<bool> shows_wdl_ = false;
    /// Only the engine's thread uses them.
    Syzygy tables_;
    bool has_table_path_ = false;
    Options options_;
    GameState<Chess> game_;
    Engine<Chess> engine_;
};

}  // namespace chessrl::uci
