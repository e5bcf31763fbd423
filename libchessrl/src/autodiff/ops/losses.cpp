#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var cross_entropy(const Var& logits, std::span<const std::uint32_t> offsets, std::span<const std::uint32_t> targets) {
    if (targets.size() + 1 != offsets.size()) fail("cross_entropy: each run needs one target");
    for (std::size_t run = 0; run < targets.size(); ++run) {
        if (targets[run] < offsets[run] || targets[run] >= offsets[run + 1])
            fail("cross_entropy: target {} is outside its run", run);
    }
    return -1 * mean(gather(log_softmax(logits, offsets), targets));
}

Var squared_error(const Var& x, const Var& target) {
    require_fit("squared_error", x.shape == target.shape, x, target);
    const Var error = x - target;
    return mean(error * error);
}

Var logistic_loss(const Var& logits, const Var& targets) { return mean(logistic_losses(logits, targets)); }

Var logistic_losses(const Var& logits, const Var& targets) {
    require_fit("logistic_loss", logits.shape == targets.shape, logits, targets);
    if (targets.needs_gradient) fail("logistic_loss: the targets must be constant");
    GradGraph* graph = logits.graph;
    float* losses = graph->scratch(logits.size());
    float* slopes = graph->scratch(logits.size());
    graph->backend().logistic_loss(logits.value, targets.value, losses, slopes, logits.size());
    return graph->record(logits.shape, losses, logits.needs_gradient, [=](const float* dy) {
        graph->backend().multiply(dy, slopes, graph->gradient(logits), true, logits.size());
    });
}

}  // namespace chessrl
