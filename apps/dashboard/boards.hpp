#pragma once

#include <chessrl/data/record_files.hpp>
#include <chessrl/models/model.hpp>
#include <chessrl/search/limits.hpp>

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
};

/// The pieces, the moves so far, the outcome and the legal moves. Throws on a bad position or move.
Json board_json(const Line& line);

/// What a search made of a position.
struct Thought {
    struct Candidate {
        std::string move;
        /// White's expected result, from -1 to 1, or with `by_policy` the move's probability.
        double figure;
    };

    /// From the position.
    Line best{};
    /// White's expected result.
    double value = 0;
    std::vector<Candidate> candidates{};
    bool by_policy = false;
};

/// With up to `candidates` moves. The best line is empty if the game is over.
Thought think(const Model& model, const Line& line, const Limits& limits, std::size_t candidates);
Json thought_json(const Thought& thought);

/// The players, result and moves of each game, up to a limit.
Json games_json(RecordFiles& files);

}  // namespace chessrl::dashboard
