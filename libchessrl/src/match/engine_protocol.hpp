#pragma once

#include <chessrl/match/detail/uci_player.hpp>

namespace chessrl {

/// What an outside engine has said of one search.
struct SearchReport {
    int depth = 0;
    std::uint64_t nodes = 0;
    /// The last exact score of the best move.
    std::optional<int> score;
    /// Once the search is over: the move as the engine wrote it.
    std::optional<std::string> move;
};

/// The lines of a protocol, from the side that runs the engine.
class ProtocolLines {
public:
    /// A line, and the first word of the answer that ends what follows from it.
    struct Exchange {
        std::string line;
        std::string_view answer;
    };

    static const ProtocolLines& of(Protocol protocol);
    virtual ~ProtocolLines() = default;

    [[nodiscard]] virtual Exchange greeting() const = 0;
    /// Takes a line of the answer to the greeting.
    virtual void read_identity(std::string_view line, UciIdentity& identity) const = 0;
    /// The options that a game needs. Throws if it is plain that the engine cannot play it.
    [[nodiscard]] virtual SettingValues options_for(std::string_view game, const UciIdentity& identity) const = 0;
    [[nodiscard]] virtual std::string set_option(const std::string& name, const std::string& value) const = 0;
    /// What follows the first options, and what waits for the engine at any other time.
    [[nodiscard]] virtual Exchange start() const { return ping(); }
    [[nodiscard]] virtual Exchange ping() const = 0;
    [[nodiscard]] virtual std::string new_game() const = 0;

    /// The lines that start a search. The first gives the position, and the second the limits.
    [[nodiscard]] virtual std::vector<std::string> search(const AnyRequest& request) const = 0;
    virtual void read_search(std::string_view line, SearchReport& report) const = 0;
    /// The engine's move as the game writes it. Throws if it is not legal.
    [[nodiscard]] virtual std::string move_of(const AnyGame& game, const std::string& written) const = 0;
};

const ProtocolLines& hub_lines();

}  // namespace chessrl
