#pragma once

#include <chessrl/learn/a2c/detail/a2c_loss.hpp>
#include <chessrl/learn/a2c/detail/advantages.hpp>
#include <chessrl/learn/trainer.hpp>
#include <chessrl/models/detail/predictor.hpp>

namespace chessrl {

/// The policy's side of a chunk's games: it chooses their moves, remembers them, and turns them into a gradient.
/// One serves a thread, and keeps its memory from chunk to chunk.
class Rollout {
public:
    struct Totals {
        std::uint64_t games = 0;
        std::uint64_t plies = 0;
        std::uint64_t turns = 0;
        std::uint64_t decisive = 0;
        std::uint64_t resigned = 0;
        /// Games that were played on after a side's value fell low enough to resign, and those of them that it lost.
        std::uint64_t audits = 0;
        std::uint64_t audits_lost = 0;
    };

    /// A game in which the policy is to move.
    struct Question {
        std::size_t game;
        Trajectory::Turn turn;
    };

    /// In place of a choice: the mover resigns.
    static constexpr std::uint32_t resign = UINT32_MAX;

    /// The settings must outlive it.
    Rollout(Backend& backend, const A2cSettings& settings);

    /// Once this flag is set, the next pass of the network throws `Interrupted`.
    void stop_on(const std::atomic<bool>* flag);
    /// The network that chooses the moves, and its weights, must last until the games have ended.
    void start(const Network& network, const Parameters& weights, std::size_t games, float temperature, bool may_resign,
               Random random);
    /// Answers all questions in batches, and writes `choices[game]`. `observations` has a row for each game.
    void choose(const InputBatch& observations, std::span<const Question> questions, std::span<std::uint32_t> choices);
    /// Ends a game at its current observation. An unfinished one is bootstrapped from the critic.
    void finish(const InputBatch& observations, const Question& last, Result result);
    /// Once all games have ended: minimises their loss, and for each slice reports the parts of an `A2cLoss`.
    void learn(Shard& shard);

    [[nodiscard]] const Totals& totals() const { return totals_; }
    [[nodiscard]] const Trajectory& trajectory(std::size_t game) const { return games_[game].trajectory; }

private:
    struct Played {
        Trajectory trajectory;
        /// For each turn, its place among all the chunk's turns.
        std::vector<std::uint32_t> rows;
        bool may_resign = false;
        /// The first side whose value fell low enough to resign.
        std::optional<Color> despaired;
    };

    void choose_slice(const InputBatch& observations, std::span<const Question> questions,
                      std::span<std::uint32_t> choices);
    const Predictions& infer(const InputBatch& observations, std::span<const Question> questions);

    const Network* network_ = nullptr;
    const Parameters* weights_ = nullptr;
    const A2cSettings* settings_;
    /// Positions in one pass of the network.
    std::size_t slice_size_;
    float temperature_ = 1;
    Random random_;
    Totals totals_;
    std::vector<Played> games_;
    InputBatch asked_;
    Inference inference_;
    /// The turns in order, in pieces small enough to train in the cache.
    std::vector<A2cBatch> slices_;
    std::size_t slices_used_ = 0;
};

}  // namespace chessrl
