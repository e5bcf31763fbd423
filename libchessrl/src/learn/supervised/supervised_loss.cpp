#include <chessrl/core/math.hpp>
#include <chessrl/learn/supervised/supervised_loss.hpp>

#include <cmath>

namespace chessrl {
namespace {

std::vector<float> on_host(const Var& x) {
    std::vector<float> values(x.size());
    x.graph->read(x, values);
    return values;
}

void count_values(const Var& values, const Var& loss, const Examples& examples, Tally& tally) {
    KahanSum errors;
    for (std::size_t i = 0; const float value : on_host(values)) {
        errors.add(examples.known[i] * std::abs(value - examples.rewards[i]));
        tally.results += examples.known[i++] != 0 ? 1 : 0;
    }
    tally.value_error += errors.value();
    tally.value_loss += loss.graph->item(loss);
}

/// A tie counts against the move that was played.
void count_moves(const Var& log_probabilities, const Var& loss, const Examples& examples, Tally& tally) {
    const std::vector<float> scores = on_host(log_probabilities);
    const std::vector<std::uint32_t>& offsets = examples.inputs.offsets;
    for (std::size_t i = 0; i < examples.played.size(); ++i) {
        const auto place = std::count_if(scores.begin() + offsets[i], scores.begin() + offsets[i + 1],
                                         [&](float score) { return score >= scores[examples.played[i]]; });
        tally.top1 += place <= 1 ? 1 : 0;
        tally.top3 += place <= 3 ? 1 : 0;
    }
    tally.moves += examples.played.size();
    tally.policy_loss += loss.graph->item(loss);
}

}  // namespace

void Examples::clear() {
    inputs.clear();
    played.clear();
    rewards.clear();
    known.clear();
}

void Tally::add(const Tally& other) {
    *this = {moves + other.moves,
             top1 + other.top1,
             top3 + other.top3,
             policy_loss + other.policy_loss,
             results + other.results,
             value_loss + other.value_loss,
             value_error + other.value_error};
}

SupervisedLosses supervised_losses(GradGraph& graph, const Network& network, const Examples& examples, Buffer* moments,
                                   Tally& tally) {
    if (!network.has_policy()) {
        const Var logits = network.forward(graph, examples.inputs, {.moments = moments}).value;
        const Var rewards = graph.constant(examples.rewards, logits.shape);
        const Var chances = combine(0.5F, rewards, 0.5F, graph.constant(examples.known, logits.shape));
        const Var value = static_cast<float>(logits.size()) * logistic_loss(logits, chances);
        count_values(activate(0.5F * logits, Activation::tanh), value, examples, tally);
        return {std::nullopt, value};
    }
    const auto [log_probabilities, values] =
        network.forward(graph, examples.inputs, {.policy = true, .value = ValueForm::reward, .moments = moments});
    const Var policy = -1 * sum(gather(log_probabilities, examples.played));
    const Var misses = values - graph.constant(examples.rewards, values.shape);
    const Var errors = misses * graph.constant(examples.known, values.shape);
    const Var value = sum(errors * errors);
    count_moves(log_probabilities, policy, examples, tally);
    count_values(values, value, examples, tally);
    return {policy, value};
}

}  // namespace chessrl
