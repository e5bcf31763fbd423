#pragma once

#include <chessrl/match/detail/players.hpp>
#include <chessrl/match/detail/uci_identity.hpp>

namespace chessrl {

/// An outside chess engine. Each agent runs its own process, and throws `Forfeit` if that crashes, hangs or plays an
/// illegal move. The next game starts a new process. An engine that cannot start, lacks an option that it needs, or
/// ignores its limit would give a false result, so that is a plain `Error`.
struct UciPlayer {
    /// The program and its arguments. No shell reads them.
    std::vector<std::string> command{};
    std::vector<std::pair<std::string, std::string>> options{};
    /// How long it may stay silent beyond its time for a move, or in all when it has no time limit.
    double patience_seconds = 10;
    /// These are set first, and only where the engine has them.
    std::vector<std::pair<std::string, std::string>> options_if_offered{};

    /// Stockfish, on one thread, limited to a strength.
    static UciPlayer stockfish(int elo);

    /// Starts it once, to learn its name and its options. Throws as a game with it would.
    [[nodiscard]] UciIdentity identify() const;

    /// Throws if the program is not there.
    operator Player<Chess>() const;
};

/// Kills every outside engine at once. A signal handler may call it.
void kill_outside_engines();

/// Splits a command at white space outside quotes. The path of an existing file stays whole.
std::vector<std::string> split_command(std::string_view command);

}  // namespace chessrl
