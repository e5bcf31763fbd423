#pragma once

#include <chessrl/learn/online_td/online_td_settings.hpp>
#include <chessrl/learn/trainable.hpp>

namespace chessrl {

/// The part of an `Apprentice` that does not depend on the game.
class ApprenticeBase {
public:
    /// Sums since the last `take_losses`.
    struct Losses {
        double sum = 0;
        std::uint64_t updates = 0;
    };

    /// Starts from random weights, or from those of `init`, which must be the network that the settings describe.
    ApprenticeBase(const AnyValueNetwork::Encodings& encodings, const OnlineTdSettings& settings, const Model* init,
                   Backend& backend = cpu_backend());

    /// On the CPU, spreads the convolutions over these threads, until the next call. The bits stay the same.
    void use_threads(Executor* executor);
    /// Once this flag is set, the next op of the network throws `Interrupted`.
    void stop_on(const std::atomic<bool>* flag) { graph_->stop_on(flag); }
    /// One step of Adam on the positions that were taught since the last, if there are any.
    void update();
    Losses take_losses();

    [[nodiscard]] const AnyValueNetwork& network() const { return network_; }
    Trainable& state() { return state_; }
    [[nodiscard]] const Trainable& state() const { return state_; }
    /// The rate of the updates, and the positions in each.
    void set_pace(float rate, std::size_t batch) { std::tie(rate_, batch_) = std::pair(rate, batch); }
    /// Forgets the positions and losses of work that was broken off.
    void drop_lessons();

protected:
    /// The logits of `asked_`.
    std::span<const float> infer();
    /// Counts a position that was added to `taught_` as `boards` boards, and updates if the batch is full.
    void add_target(float value, std::size_t boards);

    AnyValueNetwork::Boards asked_;
    AnyValueNetwork::Boards taught_;

private:
    AnyValueNetwork network_;
    Trainable state_;
    Buffer gradients_;
    Executor* executor_ = nullptr;
    std::unique_ptr<Backend> backend_;
    std::unique_ptr<GradGraph> graph_;
    float clip_;
    float rate_;
    std::size_t batch_;
    std::size_t positions_ = 0;
    std::vector<float> targets_;
    std::vector<float> logits_;
    KahanSum loss_sum_;
    std::uint64_t updates_ = 0;
};

/// A value network that learns while a search is using it.
template <Game G>
class Apprentice final : public Valuer<G>, public ApprenticeBase {
public:
    explicit Apprentice(const OnlineTdSettings& settings, const Model* init = nullptr, Backend& backend = cpu_backend())
        : ApprenticeBase(AnyValueNetwork::Encodings::of<G>(), settings, init, backend) {}

    std::span<const float> logits(std::span<const typename G::Position> positions) override {
        asked_.clear();
        for (const auto& position : positions) network().template add<G>(position, false, asked_);
        return infer();
    }

    /// Moves the network's value for the position, and for its mirror image if the game has one, towards the mover's
    /// `value`, from -1 to 1. The loss is the mean squared error of the chance to win.
    void teach(const typename G::Position& position, float value) {
        constexpr bool has_mirror = G::mirror(0) != 0;
        network().template add<G>(position, false, taught_);
        if (has_mirror) network().template add<G>(position, true, taught_);
        add_target(value, has_mirror ? 2 : 1);
    }
};

}  // namespace chessrl
