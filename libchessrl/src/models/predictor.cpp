#include <chessrl/core/text.hpp>
#include <chessrl/models/predictor.hpp>

namespace chessrl {

void Predictions::clear() {
    offsets_.assign(1, 0);
    probabilities_.clear();
    values_.clear();
}

void Predictions::add(std::span<const float> probabilities, float value) {
    probabilities_.insert(probabilities_.end(), probabilities.begin(), probabilities.end());
    offsets_.push_back(static_cast<std::uint32_t>(probabilities_.size()));
    values_.push_back(value);
}

std::size_t Predictions::sample(std::size_t position, Random& random) const {
    const std::span<const float> chances = probabilities(position);
    float rest = random.uniform();
    std::size_t move = 0;
    for (; move + 1 < chances.size() && rest >= chances[move]; ++move) rest -= chances[move];
    return move;
}

const Predictions& Inference::predict(const Network& network, const Parameters& weights, const InputBatch& batch,
                                      float temperature) {
    const bool has_moves = !batch.from.empty();
    graph_.reset(weights);
    const Heads heads =
        network.forward(graph_, batch, {.policy = has_moves, .value = ValueForm::reward, .temperature = temperature});
    predictions_.offsets_ = batch.offsets;
    predictions_.probabilities_.resize(batch.from.size());
    predictions_.values_.resize(batch.size());
    if (has_moves) graph_.read(exp(heads.policy), predictions_.probabilities_);
    graph_.read(heads.value, predictions_.values_);
    return predictions_;
}

std::span<const float> Inference::logits(const Network& network, const Parameters& weights, const InputBatch& batch) {
    graph_.reset(weights);
    logits_.resize(batch.size());
    graph_.read(network.forward(graph_, batch, {}).value, logits_);
    return logits_;
}

void expect_policy(const Model& model) {
    if (!has_policy(model)) fail("the model has no policy: its architecture is {}", quote(model.architecture));
}

}  // namespace chessrl
