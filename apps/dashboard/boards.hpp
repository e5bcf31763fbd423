#pragma once

#include <chessrl/chessrl.hpp>
#include <chessrl/data/record_files.hpp>

#include "json.hpp"

// Positions and players' thoughts as the page draws them. The page knows no rules.
namespace chessrl::dashboard {

/// A game as text, so that it can be held without knowing its rules.
struct Line {
    static constexpr std::size_t max_moves = 20'000;

    std::string game{};
    /// Empty for the usual start.
    std::string start{};
    std::vector<std::string> moves{};

    /// Throws on a bad position or move.
    [[nodiscard]] AnyGame played() const;
};

/// The pieces, the moves so far, the outcome and the legal moves.
Json board_json(const Line& line);

/// What a model made of a position.
struct Thought {
    /// What the candidates' figures are: the mover's expected results from -1 to 1, the probabilities of the network's
    /// policy, or those of the policy that a Monte Carlo tree search made of it.
    enum class Figures : std::uint8_t { values, policy, search_policy };

    struct Candidate {
        std::string move;
        double figure;
    };

    Line position{};
    /// The moves that it expects from there. Empty if the game is over.
    std::vector<std::string> best{};
    /// White's expected result.
    double value = 0;
    Figures figures = Figures::values;
    /// The highest figure first.
    std::vector<Candidate> candidates{};
};

/// With up to `candidates` moves. A `movetime` is for all of them together.
Thought think(const Model& model, const Line& line, Limits limits, std::size_t candidates);
Json thought_json(const Thought& thought);

/// The model's move against a person, perhaps at a `Level`. The same seed gives the same choices throughout a game.
std::string reply(const Model& model, const Line& line, const Limits& limits, std::optional<int> level,
                  std::uint64_t seed);

/// The players, result and moves of each game, up to a limit.
Json games_json(RecordFiles& files);

/// The two cells of each legal move, by its text.
Json cells_of_moves(const AnyGame& game);

}  // namespace chessrl::dashboard
