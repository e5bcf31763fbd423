#include <chessrl/learn/a2c/detail/a2c_loss.hpp>

namespace chessrl {

A2cLoss a2c_loss(GradGraph& graph, const Network& network, const A2cBatch& batch, float temperature,
                 const A2cSettings& settings, Buffer* moments) {
    const auto [log_probabilities, values] =
        network.forward(graph, batch.positions,
                        {.policy = true, .value = ValueForm::reward, .temperature = temperature, .moments = moments});
    const Var advantages = graph.constant(batch.advantages, values.shape);
    const Var policy = -1 * sum(gather(log_probabilities, batch.chosen) * advantages);
    const Var errors = values - graph.constant(batch.value_targets, values.shape);
    const Var value = sum(errors * errors);
    const Var entropy = -1 * sum(activate(log_probabilities, Activation::exp) * log_probabilities);
    const Var rest = combine(static_cast<float>(settings.value_weight), value,
                             static_cast<float>(-settings.entropy_weight), entropy);
    return {policy + rest, policy, value, entropy};
}

}  // namespace chessrl
