#pragma once

#include <chessrl/learn/alphazero/alphazero_settings.hpp>
#include <chessrl/learn/alphazero/game_replay.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/learn/trainable.hpp>

namespace chessrl {

/// All of the `alphazero` learner that does not depend on the game.
///
/// A step first trains on the replay buffer, with each batch cut into chunks. Then its other chunks each take some of
/// the games that are under way a few moves further, with the new weights. Games that end go into the buffer.
class AlphaZeroTrainer : public Learner {
protected:
    /// Takes a game that has ended, and a function that writes its record.
    using OnFinished = std::function<void(const SearchedGame&, const std::function<std::string()>& record)>;

    AlphaZeroTrainer(const GameEncodings& game, std::string_view record_extension, const AlphaZeroSettings& settings,
                     const Model* init, Backend& backend);

    [[nodiscard]] SelfPlayOptions self_play_options() const;

    // Any thread may call these three.

    virtual SelfPlayTotals play(const std::shared_ptr<const Network>& network, std::span<SearchedGame> games,
                                std::uint64_t moves, const OnFinished& on_finished,
                                const std::atomic<bool>* stop) const = 0;
    [[nodiscard]] virtual Bytes positions_of(const SearchedGame& game) const = 0;
    /// Adds one of those positions, with its legal moves if it has a policy. With `mirrored` it is flipped from left
    /// to right, where that changes nothing by the rules.
    virtual void add_sample(const GameReplay::Sample& sample, bool mirrored, const Encoding& encoding,
                            InputBatch& batch) const = 0;

private:
    /// What the updates change.
    struct State {
        Trainable trainable;
        /// For the batch normalisations of the weights that play.
        Parameters statistics;
    };

    /// Scratch memory for one thread.
    struct Worker {
        explicit Worker(const Network& network)
            : graph(network.backend()),
              gradients(network.parameters().zeros()),
              moments(network.statistics().zeros()) {}

        GradGraph graph;
        Buffer gradients;
        Buffer moments;
        InputBatch inputs;
        std::vector<float> policy_targets;
        std::vector<float> value_targets;
    };

    /// Sums over samples.
    struct Losses {
        double policy = 0;
        double value = 0;
        std::uint64_t policies = 0;
        std::uint64_t samples = 0;
    };

    StepReport step(StepContext& context) final;
    [[nodiscard]] Model current_model() const final { return model_of(state_); }
    void save(TensorFile& state) const final;
    void load(const Model& checkpoint) final;
    SettingList current_settings() final { return settings_.describe(); }

    [[nodiscard]] float scheduled(double start, double exponent) const;
    [[nodiscard]] const Parameters& playing_weights(const State& state) const;
    [[nodiscard]] Model model_of(const State& state) const;
    [[nodiscard]] std::size_t batch_chunks() const;
    /// Fills a worker with one chunk of a batch. The key tells the batches of a step apart.
    Worker& draw_chunk(std::uint64_t key, std::size_t chunk, int worker);
    /// The graph for a worker's chunk. Call it during the worker's turn on the device.
    GradGraph& graph_for(Worker& worker, const StepContext& context);
    void update(StepContext& context, State& state, Losses& losses);
    void measure_statistics(StepContext& context, State& state);
    void play_chunk(std::size_t chunk, const std::shared_ptr<const Network>& network, const std::atomic<bool>* stop,
                    ByteWriter& result) const;

    AlphaZeroSettings settings_;
    GameEncodings game_;
    std::unique_ptr<Network> network_;
    State state_;
    std::vector<SearchedGame> games_;
    GameReplay replay_;

    std::vector<std::unique_ptr<Worker>> workers_;
    Buffer gradients_;
};

}  // namespace chessrl
