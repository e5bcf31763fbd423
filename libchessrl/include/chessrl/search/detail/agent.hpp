#pragma once

#include <chessrl/core/detail/executor.hpp>
#include <chessrl/games/detail/game_state.hpp>
#include <chessrl/models/evaluators/detail/evaluator.hpp>
#include <chessrl/search/detail/limits.hpp>

#include <functional>
#include <memory>

namespace chessrl {

/// The score of a game that is won now. One that is won in n plies scores n less.
inline constexpr int win_score = 32000;

/// The score of a position that a `Tablebase` knows to be won. One that is n plies away scores n less.
inline constexpr int tablebase_score = max_evaluation + 2 * max_ply;

constexpr bool is_decisive(int score) { return score > max_evaluation || score < -max_evaluation; }
/// Whether it also says when the game ends, which a tablebase's score does not.
constexpr bool is_mate(int score) { return score > tablebase_score + max_ply || score < -tablebase_score - max_ply; }

/// The moves (not plies) to the end of a decided game: negative when the mover loses.
constexpr int moves_to_mate(int score) { return score > 0 ? (win_score - score + 1) / 2 : -(win_score + score) / 2; }

/// A score as the mover's expected result, from -1 to 1.
float score_to_value(int score);

/// What an agent chose, and what it thought.
template <Game G>
struct Decision {
    /// Legal, and never empty: the chosen move, then the expected replies.
    FixedList<typename G::Move, max_ply> line;
    /// For the mover.
    int score = 0;
    int depth = 0;
    std::uint64_t nodes = 0;
    double seconds = 0;
    /// If several lines were asked for, and the agent has them: the next best moves, each with its line and score.
    std::vector<Decision> others{};
    /// Whether the search was cut off when it knew only that the move is worth at least `score`.
    bool is_lower_bound = false;
    /// The plies of the longest line that an alpha-beta search followed.
    int selective_depth = 0;
    /// The thousandths of the hash table that this search has filled. It is counted only if progress is reported.
    int hash_fill = 0;
    std::uint64_t tablebase_hits = 0;

    static Decision of(typename G::Move move, int score = 0) {
        Decision decision;
        decision.line.push_back(move);
        decision.score = score;
        return decision;
    }

    [[nodiscard]] typename G::Move best() const { return line[0]; }
    /// False for a player that gives none, and for an engine that answers a forced move at once.
    [[nodiscard]] bool has_score() const { return depth > 0 || score != 0; }
};

template <Game G>
class Tablebase;

/// A position to choose a move in. It must have a legal move, but may be one where a draw could be claimed.
template <Game G>
struct Request {
    const GameState<G>& game;
    Limits limits{};
    /// If not empty, the legal moves to choose among.
    std::span<const typename G::Move> only{};
    /// Called with each provisional decision.
    std::function<void(const Decision<G>&)> on_progress{};
    /// How many of the best moves an alpha-beta search follows.
    int lines = 1;
    /// Solved endings for an alpha-beta search to look up, or null.
    const Tablebase<G>* tablebase = nullptr;

    /// The legal moves, or those among them that `only` lists.
    [[nodiscard]] typename G::MoveList candidates() const {
        if (only.empty()) return game.legal_moves();
        typename G::MoveList moves;
        for (const auto move : game.legal_moves()) {
            if (std::ranges::find(only, move) != only.end()) moves.push_back(move);
        }
        return moves;
    }
};

/// Anything that chooses moves, one game at a time on one thread.
template <Game G>
class Agent {
public:
    virtual ~Agent() = default;

    /// Forgets earlier games. What follows depends only on `seed`, the requests and the clock.
    virtual void new_game(std::uint64_t seed) = 0;
    virtual Decision<G> choose(const Request<G>& request) = 0;

    /// What its evaluator says of a position with no search, in the units of its decisions. Not every agent has one.
    virtual std::optional<int> static_score(const typename G::Position& /*position*/) { return std::nullopt; }
    /// Called when a move has been handed over, for work that should not run on the clock.
    virtual void after_move() {}
    /// All the moves that it rates highest, as far as it knows of ties.
    virtual typename G::MoveList best_moves(const Request<G>& request) {
        typename G::MoveList moves;
        moves.push_back(choose(request).best());
        return moves;
    }
};

struct AgentOptions {
    /// For agents with a hash table.
    std::size_t hash_bytes = std::size_t{16} << 20;
    /// An alpha-beta search runs on all its workers, unless it has a node limit. It is then not deterministic.
    std::shared_ptr<Executor> threads{};
    /// Once this flag is set, an agent that is waiting for another process throws `Interrupted`.
    const std::atomic<bool>* stop = nullptr;
};

/// A hash table that a game's searches of this many nodes can fill. A larger one would only take longer to clear.
constexpr std::size_t hash_bytes_for(std::uint64_t nodes, std::size_t most = std::size_t{64} << 20) {
    return std::clamp<std::size_t>(512 * nodes, 32 << 10, most);
}

/// Makes agents that share what does not change, such as weights. It may be called from any thread.
template <Game G>
using AgentFactory = std::function<std::unique_ptr<Agent<G>>(const AgentOptions&)>;

}  // namespace chessrl
