#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/learn/online_td/detail/online_td_settings.hpp>
#include <chessrl/learn/td/detail/replay.hpp>
#include <chessrl/learn/trainer.hpp>

namespace chessrl {

/// Random weights, or those of `init`, which must be the network that the settings describe.
std::shared_ptr<const Network> first_online_network(const GameEncodings& game, const OnlineTdSettings& settings,
                                                    const Model* init, Backend& backend);

/// The part of an `OnlineNetwork` that does not depend on the game.
class OnlineNetworkBase {
public:
    /// Sums since the last `take_losses`.
    struct Losses {
        double sum = 0;
        std::uint64_t updates = 0;
    };

    /// Thrown in a search when the updates have made weights that do not fit the integers that it plays with.
    class Unplayable : public Error {
    public:
        using Error::Error;
    };

    /// The bytes of a sample for replay: a packed board, then the mover's chance to win.
    static std::size_t sample_size(const PieceSquares& pieces) { return pieces.packed_size() + sizeof(float); }

    /// Goes on from this state, and forgets the targets, losses and samples that an interrupted step has left.
    void start_from(const Trainable& state);
    /// From now on, `reuse` samples of `replay` join each new position in an update, and the new ones are kept for
    /// `take_samples`. It has no effect unless the network reads piece-squares.
    void draw_from(const Replay& replay, Random random);
    /// On the CPU, spreads the convolutions over these threads, until the next call. The bits stay the same.
    void use_threads(Executor* executor);
    /// Once this flag is set, the next op of the network throws `Interrupted`.
    void stop_on(const std::atomic<bool>* flag);
    /// Sets the rate of the updates, and the number of new positions in each.
    void set_rate_and_batch(float rate, std::size_t batch);

    /// One step of Adam on the targets that were added since the last, if there are any.
    void update();
    Losses take_losses();
    Bytes take_samples() { return std::exchange(samples_, {}); }

    [[nodiscard]] const Network& network() const { return trainer_.network(); }
    [[nodiscard]] const Trainable& state() const { return trainer_.state(); }
    [[nodiscard]] Model model() const { return trainer_.model(); }

protected:
    OnlineNetworkBase(const GameEncodings& game, std::shared_ptr<const Network> network,
                      const OnlineTdSettings& settings);

    /// These two answer the positions in `asked_` with the current weights, and empty it.
    const Predictions& predict();
    std::span<const float> infer_logits();
    /// Zeros to pack the next position's board into. Null if no samples are kept.
    std::byte* next_sample();
    /// Gives a target to the positions that were just added to `training_`, and updates if the batch is full.
    void add_target(float value);
    /// Calls `use` with the model of the current weights, if they have changed since it last did.
    void if_changed(const std::function<void(const Model&)>& use);

    InputBatch asked_;
    InputBatch training_;

private:
    void add_replayed();
    void note_change();
    /// The network and the weights that answer questions.
    std::pair<const Network&, const Parameters&> player();

    /// It comes first, so that it outlives the graphs that use it.
    std::unique_ptr<Backend> threaded_backend_;
    Executor* executor_ = nullptr;
    Trainer trainer_;
    /// An update is one shard, and runs on the thread of its game.
    Executor this_thread_;
    StepContext context_{this_thread_};
    bool has_changed_ = true;
    /// With batch normalisation: the current weights as they play, once they have been asked for.
    std::shared_ptr<const Network> folded_;
    std::unique_ptr<Inference> inference_;
    ValueLoss loss_;
    Schedule schedule_;
    std::size_t batch_;
    std::size_t positions_ = 0;
    std::vector<float> targets_;
    KahanSum loss_sum_;
    std::uint64_t updates_ = 0;

    std::size_t reuse_;
    const Replay* replay_ = nullptr;
    Random sampling_;
    std::vector<const std::byte*> drawn_;
    Bytes samples_;
};

/// A network that is trained while a search is using it.
template <Game G>
class OnlineNetwork final : public Predictor<G>, public OnlineNetworkBase {
public:
    using Position = typename G::Position;

    OnlineNetwork(std::shared_ptr<const Network> network, const OnlineTdSettings& settings)
        : OnlineNetworkBase(GameEncodings::of<G>(), std::move(network), settings),
          quiescence_(settings.search.quiescence),
          in_integers_(settings.search.plays_in_integers(this->network().architecture())) {
        // The scorer is a member, so its pointer to this predictor owns nothing.
        if (!in_integers_) scorer_ = predictor_scorer<G>({std::shared_ptr<void>(), this}, quiescence_);
    }
    /// With the `first_online_network`.
    explicit OnlineNetwork(const OnlineTdSettings& settings, const Model* init = nullptr,
                           Backend& backend = cpu_backend())
        : OnlineNetwork(first_online_network(GameEncodings::of<G>(), settings, init, backend), settings) {}
    OnlineNetwork(const OnlineNetwork&) = delete;
    OnlineNetwork& operator=(const OnlineNetwork&) = delete;

    void add(const Position& position, std::span<const typename G::Move> moves) override {
        network().encoding().template add<G>(position, moves, asked_);
    }
    const Predictions& run() override { return predict(); }
    std::span<const float> logits(std::span<const Position> positions) override {
        for (const auto& position : positions) add(position, {});
        return infer_logits();
    }

    /// Scores children by the weights of the moment, for as long as this network lives.
    ChildScorer<G> scorer() {
        return [this](const Children<G>& children) {
            if (in_integers_) if_changed([&](const Model& model) { scorer_ = nnue_scorer<G>(model, quiescence_); });
            return scorer_(children);
        };
    }

    /// Whether to learn a position with this best move. With quiescence, the captures are the search's business, and
    /// the network learns only where none is due.
    [[nodiscard]] bool learns(const Position& position, typename G::Move best) const {
        return quiescence_ == 0 || (Tactics<G>::is_quiet(position, best));
    }

    /// Moves the network's value for the position, and for one of its images if the game has symmetries, towards the
    /// mover's `value`, from -1 to 1.
    void train_towards(const Position& position, float value) {
        const Encoding& encoding = network().encoding();
        encoding.add<G>(position, {}, training_);
        if constexpr (G::symmetries > 1)
            encoding.add<G>(position, {}, training_, 1 + G::hash(position) % (G::symmetries - 1));
        if (std::byte* board = next_sample()) PieceSquares::pack<G>(position, board);
        add_target(value);
    }

private:
    int quiescence_;
    bool in_integers_;
    ChildScorer<G> scorer_;
};

}  // namespace chessrl
