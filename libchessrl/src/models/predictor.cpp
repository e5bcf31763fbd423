#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/detail/predictor.hpp>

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
    {
        const std::scoped_lock turn(graph_.backend());
        graph_.reset(weights);
        const Heads heads = network.forward(
            graph_, batch, {.policy = has_moves, .value = ValueForm::reward, .temperature = temperature});
        readback_.start(graph_.backend(),
                        {extent_of(heads.value), has_moves ? extent_of(exp(heads.policy)) : Extent{}});
    }
    const std::span<const float> answers = readback_.finish();
    if (answers.size() != batch.size() + batch.from.size())
        fail("the network gave {} answers for {} positions with {} moves", answers.size(), batch.size(),
             batch.from.size());
    const auto probabilities = answers.begin() + static_cast<std::ptrdiff_t>(batch.size());
    predictions_.offsets_ = batch.offsets;
    predictions_.values_.assign(answers.begin(), probabilities);
    predictions_.probabilities_.assign(probabilities, answers.end());
    return predictions_;
}

std::span<const float> Inference::logits(const Network& network, const Parameters& weights, const InputBatch& batch) {
    {
        const std::scoped_lock turn(graph_.backend());
        graph_.reset(weights);
        readback_.start(graph_.backend(), {extent_of(network.forward(graph_, batch, {}).value)});
    }
    const std::span<const float> logits = readback_.finish();
    if (logits.size() != batch.size()) fail("the network gave {} values for {} positions", logits.size(), batch.size());
    return logits;
}

void expect_policy(const Model& model) {
    if (!has_policy(model)) fail("the model has no policy: its architecture is {}", quote(model.architecture));
}

}  // namespace chessrl
