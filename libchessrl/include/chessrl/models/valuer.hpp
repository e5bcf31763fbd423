#pragma once

#include <chessrl/models/any_value_network.hpp>
#include <chessrl/models/evaluator.hpp>
#include <chessrl/models/predictor.hpp>

#include <functional>

namespace chessrl {

/// A logit as a search's score, rounded and kept within `max_evaluation`.
int logit_to_score(float logit);
/// The logit of an expected result from -1 to 1, which is held just inside those ends.
float value_to_logit(float value);

/// Runs a model's whole network on a batch of positions, for the logit of each mover's expected result.
/// One serves one thread. The logits are valid until the next call.
template <Game G>
class Valuer {
public:
    virtual ~Valuer() = default;
    virtual std::span<const float> logits(std::span<const typename G::Position> positions) = 0;
};

/// The valuer of a network that gives only a value.
template <Game G>
class NetworkValuer final : public Valuer<G> {
public:
    explicit NetworkValuer(AnyValueNetwork network, Backend& backend = cpu_backend())
        : network_(std::move(network)), graph_(backend) {}

    std::span<const float> logits(std::span<const typename G::Position> positions) override {
        boards_.clear();
        for (const auto& position : positions) network_.add<G>(position, false, boards_);
        // Layers that run across the batch are quickest on whole vectors, so empty boards fill the last one.
        while (positions.size() > 1 && boards_.pieces.rows() % 8 != 0) boards_.pieces.end_row();
        graph_.reset(network_.parameters());
        const Var output = network_.forward(graph_, boards_);
        logits_.resize(output.size());
        graph_.read(output, logits_);
        return std::span(logits_).first(positions.size());
    }

private:
    AnyValueNetwork network_;
    GradGraph graph_;
    AnyValueNetwork::Boards boards_;
    std::vector<float> logits_;
};

/// The value head of a network with a policy.
template <Game G>
class CriticValuer final : public Valuer<G> {
public:
    explicit CriticValuer(std::unique_ptr<Predictor<G>> predictor) : predictor_(std::move(predictor)) {}

    std::span<const float> logits(std::span<const typename G::Position> positions) override {
        for (const auto& position : positions) predictor_->add(position, {});
        const PolicyInference& answers = predictor_->run();
        logits_.resize(positions.size());
        for (std::size_t i = 0; i < logits_.size(); ++i) logits_[i] = value_to_logit(answers.value(i));
        return logits_;
    }

private:
    std::unique_ptr<Predictor<G>> predictor_;
    std::vector<float> logits_;
};

/// Makes valuers that share the weights of a model of any architecture.
template <Game G>
std::function<std::unique_ptr<Valuer<G>>()> model_valuers(const Model& model) {
    if (has_policy(model))
        return [make = model_predictors<G>(model)] { return std::make_unique<CriticValuer<G>>(make()); };
    const AnyValueNetwork network(AnyValueNetwork::Encodings::of<G>(), model);
    return [network] { return std::make_unique<NetworkValuer<G>>(network); };
}

/// An evaluator that is not incremental: it runs the whole network for each position.
template <Game G>
class PlainEvaluator {
public:
    explicit PlainEvaluator(std::unique_ptr<Valuer<G>> valuer) : valuer_(std::move(valuer)) {}

    void reset(const typename G::Position& /*position*/) {}
    void push(const typename G::Position& /*position*/, typename G::Move /*move*/) {}
    void pop() {}
    [[gnu::noinline]] int evaluate(const typename G::Position& position) {
        return logit_to_score(valuer_->logits({&position, 1})[0]);
    }

private:
    std::unique_ptr<Valuer<G>> valuer_;
};

}  // namespace chessrl
