#pragma once

#include <chessrl/models/detail/architectures.hpp>

namespace chessrl {

/// A network's answers for a batch of positions, on the host. It keeps its memory from batch to batch.
class Predictions {
public:
    /// The mover's expected reward, from -1 to 1.
    [[nodiscard]] float value(std::size_t position) const { return values_[position]; }
    /// One for each of the moves that the position was given with.
    [[nodiscard]] std::span<const float> probabilities(std::size_t position) const {
        return std::span(probabilities_).subspan(offsets_[position], offsets_[position + 1] - offsets_[position]);
    }
    /// The index of a move, drawn by its probability. The position must have one.
    std::size_t sample(std::size_t position, Random& random) const;

    /// For answers that come from elsewhere: forgets the last ones, and adds a position's.
    void clear();
    void add(std::span<const float> probabilities, float value);

private:
    friend class Inference;

    std::vector<std::uint32_t> offsets_{0};
    std::vector<float> probabilities_;
    std::vector<float> values_;
};

/// Runs networks on encoded batches, with no gradient, and brings the answers to the host. One serves one thread, and
/// each answer is valid until the next call.
class Inference {
public:
    explicit Inference(Backend& backend = cpu_backend()) : graph_(backend) {}

    /// See `GradGraph::stop_on`.
    void stop_on(const std::atomic<bool>* flag) { graph_.stop_on(flag); }

    /// The values, and the policy if the batch has any moves.
    const Predictions& predict(const Network& network, const Parameters& weights, const InputBatch& batch,
                               float temperature = 1);
    /// Only the movers' logits.
    std::span<const float> logits(const Network& network, const Parameters& weights, const InputBatch& batch);

private:
    GradGraph graph_;
    Readback readback_;
    Predictions predictions_;
};

/// Answers questions about batches of a game's positions. It is how every search but alpha-beta calls a network, and a
/// program can derive its own. One serves one thread, and each answer is valid until the next call.
template <Game G>
class Predictor {
public:
    using Position = typename G::Position;

    virtual ~Predictor() = default;

    /// Adds a position to the next batch, with the moves that share its probability. With no moves it gets only a
    /// value.
    virtual void add(const Position& position, std::span<const typename G::Move> moves) = 0;
    /// Answers the positions added since the last call, of which there must be some.
    virtual const Predictions& run() = 0;

    /// The logit of each mover's expected result, as one batch. No position may be waiting for `run`.
    virtual std::span<const float> logits(std::span<const Position> positions) {
        for (const Position& position : positions) add(position, {});
        const Predictions& answers = run();
        logits_.resize(positions.size());
        for (std::size_t i = 0; i < logits_.size(); ++i) logits_[i] = value_to_logit(answers.value(i));
        return logits_;
    }

private:
    std::vector<float> logits_;
};

template <Game G>
using PredictorFactory = std::function<std::unique_ptr<Predictor<G>>()>;

/// The predictor of a network, which should be folded if it has batch normalisations.
template <Game G>
class NetworkPredictor final : public Predictor<G> {
public:
    explicit NetworkPredictor(std::shared_ptr<const Network> network)
        : network_(std::move(network)), inference_(network_->backend()) {}

    void add(const typename G::Position& position, std::span<const typename G::Move> moves) override {
        if (std::exchange(answered_, false)) batch_.clear();
        network_->encoding().template add<G>(position, moves, batch_);
    }

    const Predictions& run() override {
        answered_ = true;
        return inference_.predict(*network_, network_->parameters(), batch_);
    }

    std::span<const float> logits(std::span<const typename G::Position> positions) override {
        if (positions.empty()) return {};
        for (const auto& position : positions) add(position, {});
        answered_ = true;
        return inference_.logits(*network_, network_->parameters(), batch_);
    }

private:
    std::shared_ptr<const Network> network_;
    InputBatch batch_;
    /// Whether the batch has been run, so that the next position starts a new one.
    bool answered_ = false;
    Inference inference_;
};

/// Makes predictors that share the weights of a model of any architecture.
template <Game G>
PredictorFactory<G> model_predictors(const Model& model, Backend& backend = cpu_backend()) {
    const auto network = load_network_for_play(GameEncodings::of<G>(), model, backend);
    return [network] { return std::make_unique<NetworkPredictor<G>>(network); };
}

/// Throws, naming the architecture, unless the model has a policy.
void expect_policy(const Model& model);

/// The same predictors, for a caller that will ask about moves. Throws at once if the model has no policy.
template <Game G>
PredictorFactory<G> policy_predictors(const Model& model, Backend& backend = cpu_backend()) {
    PredictorFactory<G> make = model_predictors<G>(model, backend);
    expect_policy(model);
    return make;
}

}  // namespace chessrl
