#pragma once

#include <chessrl/core/detail/profile.hpp>

#include <atomic>
#include <cstdint>
#include <optional>

namespace chessrl {

/// Flags that another thread may change during a search.
struct SearchSignals {
    std::atomic<bool> stop = false;
    /// While this is set, the clock does not run.
    std::atomic<bool> pondering = false;
};

/// The mover's clock, in milliseconds.
struct GameClock {
    std::int64_t remaining = 0;
    /// Arrives after the move.
    std::int64_t increment = 0;
    /// Moves until more time arrives; zero or less if none will.
    std::int64_t moves_to_go = 0;
    std::int64_t opponent_remaining = 0;
    /// Kept back from each move for delays outside the search.
    std::int64_t overhead = 10;
    std::int64_t opponent_increment = 0;
};

/// The milliseconds that a move should take, and those that it may.
struct MoveTime {
    double target = 0;
    double most = 0;
};

/// The time manager. It reads no clock itself, so it can be tested on a simulated one.
MoveTime allot_time(const GameClock& clock);

/// How sure an iterative search is of its best move.
struct Confidence {
    /// The iterations in a row that have kept the move.
    int steady_iterations = 0;
    /// The share of all nodes that went into the move. It is high when the others were refuted quickly.
    double node_share = 0;
    /// How far the score has fallen over the last few iterations.
    int score_drop = 0;

    /// The multiple of its target time that the move deserves.
    [[nodiscard]] double time_factor() const;
};

/// A search ends at the first limit that it reaches. Zero means no limit.
struct Limits {
    int depth = 0;
    std::uint64_t nodes = 0;
    /// No new iteration starts beyond this many nodes.
    std::uint64_t soft_nodes = 0;
    /// Milliseconds.
    std::int64_t movetime = 0;
    std::optional<GameClock> clock{};
    /// Stop on finding a mate in this many moves.
    int mate = 0;
    /// For a front end that ends the search itself, as UCI's `stop` does. A selective search deepens until then.
    const SearchSignals* signals = nullptr;
    /// Once this flag is set, the search ends early with a legal move. Until then it changes nothing.
    const std::atomic<bool>* stop = nullptr;

    /// Whether `signals` or `stop` asks the search to end.
    [[nodiscard]] bool stopped() const { return (signals != nullptr && signals->stop) || (stop != nullptr && *stop); }
};

/// For an alpha-beta search of about this many nodes. A hard limit behind the soft one ends the rare iteration that
/// would take very long.
inline Limits soft_limits(std::uint64_t nodes) { return {.nodes = 20 * nodes + 1000, .soft_nodes = nodes}; }

/// Turns limits into the decisions to stop. Without a time limit they depend on node counts alone.
class SearchBudget {
public:
    explicit SearchBudget(const Limits& limits = {});

    /// Whether to stop at once. Cheap enough for every node.
    bool exhausted(std::uint64_t nodes) { return nodes >= next_check_ && check(nodes); }
    /// Whether to start another iteration, if the move deserves this multiple of its target time.
    bool allows_iteration(std::uint64_t nodes, double time_factor);
    [[nodiscard]] double seconds() const { return watch_.seconds(); }

private:
    /// Whether a limit is reached. If none is, it sets the node count at which to look again.
    bool check(std::uint64_t nodes);
    bool limit_reached(std::uint64_t nodes);
    /// Whether `milliseconds` of our own time have gone.
    bool past(double milliseconds);

    Limits limits_;
    Stopwatch watch_;
    double pondered_ = 0;
    /// Milliseconds: what a move should take, and what it may.
    std::optional<double> target_;
    std::optional<double> deadline_;
    std::uint64_t next_check_ = 0;
};

}  // namespace chessrl
