#pragma once

#include <chessrl/learn/online_td/detail/online_self_play.hpp>

// One of the parallel games of `online-td`, and its part in a step.

namespace chessrl {

/// A game under way.
struct OnlineGame {
    /// From 0. It picks the opening, and the game that follows this one has `parallel_games` more.
    std::uint64_t number = 0;
    /// Multiplies the rate of its online updates.
    float live_rate = 1;
    /// Sums over its searches.
    float divergence_sum = 0;
    std::uint64_t divergence_count = 0;
    std::uint64_t online_positions = 0;
    std::vector<OnlinePly> plies{};

    void write(ByteWriter& out) const;
    /// Throws if a number is not one that a game can have.
    static OnlineGame read(ByteReader& in);
};

/// What the controllers and the metrics need to know of a game that has ended.
struct EndedOnlineGame {
    /// Unfinished if it reached the ply cap.
    Result result;
    int plies;
    int epochs;
    /// The mean, if any position had a value from both the network and the heuristic.
    std::optional<double> divergence;
    /// The mean squared errors of their chances to win against the result, if there is one and the network played.
    bool has_errors = false;
    float network_error = 0;
    float heuristic_error = 0;
};

/// What all games of a step share.
struct OnlineStep {
    const StepContext& context;
    const OnlineTdSettings& settings;
    /// The steps that are done.
    std::uint64_t number;
    const Trainable& state;
    const Replay& replay;
    float heuristic_weight;
    float rate;
    int ply_cap;
};

/// What one of the parallel games did in a step.
struct OnlineTurn {
    struct Totals {
        std::uint64_t nodes = 0;
        OnlineNetworkBase::Losses in_search{};
        OnlineNetworkBase::Losses of_outcome{};
        double divergence_sum = 0;
        std::uint64_t divergence_count = 0;

        void add(const Totals& other);
    };

    /// The one that is under way afterwards.
    OnlineGame game{};
    Totals totals{};
    std::vector<EndedOnlineGame> finished{};
    /// For the replay buffer.
    Bytes samples{};
    std::string records{};

    void write(ByteWriter& out) const;
    static OnlineTurn read(ByteReader& in);
};

/// Makes a step's moves from `game` on, and starts a new game whenever one ends. The trained weights are left in the
/// network of `self_play`.
OnlineTurn play_turn(OnlineSelfPlayBase& self_play, const OnlineGame& game, const OnlineStep& step, BoardObserver show);

}  // namespace chessrl
