#pragma once

#include <chessrl/match/detail/uci_player.hpp>

#include <array>

namespace chessrl {

/// A chess engine that Debian has, as a yardstick at its full strength.
struct ReferenceEngine {
    /// The control that they are played at unless another is given.
    static constexpr const char* time_control = "2+0.02";
    /// Two of them cannot be told of the delays around a move. So that a loss on time flatters no one, a move may be
    /// this many milliseconds late.
    static constexpr int time_margin = 1000;

    /// As in the player `engine:NAME`.
    std::string_view name;
    /// Also the name of its package.
    std::string_view program;
    /// Whether it is Stockfish on its hand-written evaluation, which versions up to 16 have.
    bool without_network = false;

    /// On one thread, with 16 MB of hash, no book, no pondering and a move overhead of 5 ms.
    [[nodiscard]] UciPlayer player() const;
    /// Its own name and version. Throws if it is not installed, or cannot be set up.
    [[nodiscard]] std::string title() const;
};

/// The weakest first.
inline constexpr std::array<ReferenceEngine, 5> reference_engines{{{"glaurung", "glaurung"},
                                                                   {"toga2", "toga2"},
                                                                   {"ethereal", "ethereal-chess"},
                                                                   {"stockfish-classical", "stockfish", true},
                                                                   {"stockfish", "stockfish"}}};

/// Which of them a model can play, given the Elo by which it leads the bundled one, in a sentence for its user.
std::string expected_against_engines(double lead_over_bundled);

/// Throws, naming them all, if there is none of this name.
const ReferenceEngine& find_reference_engine(std::string_view name);

}  // namespace chessrl
