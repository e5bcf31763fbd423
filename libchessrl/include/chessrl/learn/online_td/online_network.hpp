#pragma once

#include <chessrl/learn/online_td/online_td_settings.hpp>
#include <chessrl/learn/trainable.hpp>

namespace chessrl {

/// The part of an `OnlineNetwork` that does not depend on the game.
class OnlineNetworkBase {
public:
    /// Sums since the last `take_losses`.
    struct Losses {
        double sum = 0;
        std::uint64_t updates = 0;
    };

    /// Starts from random weights, or from those of `init`, which must be the network that the settings describe.
    OnlineNetworkBase(const GameEncodings& game, const OnlineTdSettings& settings, const Model* init,
                      Backend& backend = cpu_backend());

    /// Goes on with the network of a checkpoint, and a new optimizer.
    void load(const Model& checkpoint);
    /// On the CPU, spreads the convolutions over these threads, until the next call. The bits stay the same.
    void use_threads(Executor* executor);
    /// Once this flag is set, the next op of the network throws `Interrupted`.
    void stop_on(const std::atomic<bool>* flag);
    /// Sets the rate of the updates, and the number of positions in each.
    void set_rate_and_batch(float rate, std::size_t batch);

    /// One step of Adam on the targets that were added since the last, if there are any.
    void update();
    Losses take_losses();
    /// Forgets the targets and losses of a step that was interrupted.
    void discard_pending();

    [[nodiscard]] const Network& network() const { return *network_; }
    Trainable& state() { return state_; }
    [[nodiscard]] const Trainable& state() const { return state_; }

protected:
    /// These two answer the positions in `asked_` with the current weights, and empty it.
    const Predictions& predict();
    std::span<const float> infer_logits();
    /// Gives a target to the positions that were just added to `training_`, and updates if the batch is full.
    void add_target(float value);

    InputBatch asked_;
    InputBatch training_;

private:
    GameEncodings game_;
    std::unique_ptr<Network> network_;
    Trainable state_;
    Buffer gradients_;
    Executor* executor_ = nullptr;
    std::unique_ptr<Backend> threaded_backend_;
    std::unique_ptr<GradGraph> graph_;
    std::unique_ptr<Inference> inference_;
    float clip_;
    float rate_;
    std::size_t batch_;
    std::size_t positions_ = 0;
    std::vector<float> targets_;
    KahanSum loss_sum_;
    std::uint64_t updates_ = 0;
};

/// A network that is trained while a search is using it.
template <Game G>
class OnlineNetwork final : public Predictor<G>, public OnlineNetworkBase {
public:
    explicit OnlineNetwork(const OnlineTdSettings& settings, const Model* init = nullptr,
                           Backend& backend = cpu_backend())
        : OnlineNetworkBase(GameEncodings::of<G>(), settings, init, backend) {}

    void add(const typename G::Position& position, std::span<const typename G::Move> moves) override {
        network().encoding().template add<G>(position, moves, asked_);
    }
    const Predictions& run() override { return predict(); }
    std::span<const float> logits(std::span<const typename G::Position> positions) override {
        for (const auto& position : positions) add(position, {});
        return infer_logits();
    }

    /// Moves the network's value for the position, and for its mirror image if the game has one, towards the mover's
    /// `value`, from -1 to 1. The loss is the mean squared error of the chance to win.
    void train_towards(const typename G::Position& position, float value) {
        constexpr bool has_mirror = G::mirror(0) != 0;
        for (const bool mirrored : {false, true}) {
            if (has_mirror || !mirrored) network().encoding().template add<G>(position, {}, training_, mirrored);
        }
        add_target(value);
    }
};

}  // namespace chessrl
