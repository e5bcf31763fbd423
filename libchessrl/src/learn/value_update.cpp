#include <chessrl/core/math.hpp>
#include <chessrl/learn/value_update.hpp>

namespace chessrl {
namespace {

std::size_t shard_count(const ValueUpdate::Batch& batch) {
    if (batch.size == 0 || batch.shards == 0) fail("an update needs a sample and a shard");
    return std::min(batch.shards, batch.size);
}

double total_of_shards(std::span<const Bytes> results) {
    KahanSum total;
    for (const Bytes& result : results) total.add(ByteReader(result).read<float>());
    return total.value();
}

}  // namespace

StepContext::Chunk ValueUpdate::shard_chunk(StepContext& context, const Network& network, const Parameters& weights,
                                            const Batch& batch, bool trains) {
    while (std::ssize(workers_) < context.workers()) workers_.push_back(std::make_unique<Worker>(network.backend()));
    return [&, trains](std::size_t shard, int worker, ByteWriter& /*result*/) {
        auto& [graph, samples] = *workers_[worker];
        const std::size_t first = batch.size * shard / shard_count(batch);
        const std::size_t last = batch.size * (shard + 1) / shard_count(batch);
        samples.inputs.clear();
        samples.targets.clear();
        batch.source(first, last, samples);

        const std::scoped_lock turn(graph.backend());
        graph.stop_on(context.stop_flag());
        graph.reset(weights, trains ? &gradients_[shard] : nullptr);
        const Var logits = batch.logit_factor * network.forward(graph, samples.inputs, {}).value;
        const Var targets = graph.constant(samples.targets, logits.shape);
        const Var mean_loss = batch.loss == Loss::squared
                                  ? squared_error(activate(logits, Activation::sigmoid), targets)
                                  : logistic_loss(logits, targets);
        const Var share = (static_cast<float>(last - first) / static_cast<float>(batch.size)) * mean_loss;
        context.append_to_result(shard, graph.backend(), {extent_of(share)});
        if (trains) graph.backward(share);
    };
}

double ValueUpdate::apply(StepContext& context, const Network& network, Trainable& state, const Batch& batch,
                          const Step& step) {
    Buffer& weights = state.weights.values();
    if (gradients_.size() != shard_count(batch) || gradients_[0].size() != weights.size())
        gradients_.assign(shard_count(batch), state.weights.zeros());

    const AdamUpdate update = state.adam.next_update(step.rate);
    const auto update_slice = [&](std::size_t first, std::size_t count) {
        state.adam.apply(update, state.weights, gradients_[0], first, count);
        float* slice = weights.data() + first;
        float* average = state.average.values().data() + first;
        if (step.clip > 0) weights.backend().clamp(slice, -step.clip, step.clip, slice, count);
        if (step.average_share > 0)
            weights.backend().combine(1 - step.average_share, average, step.average_share, slice, average, count);
    };
    const std::span<const Bytes> results =
        context.run_shards(gradients_, shard_chunk(context, network, state.weights, batch, true));
    context.add_shards(gradients_, update_slice);
    ++state.adam.steps;
    return total_of_shards(results);
}

double ValueUpdate::measure(StepContext& context, const Network& network, const Parameters& weights,
                            const Batch& batch) {
    return total_of_shards(
        context.run_chunks(shard_count(batch), shard_chunk(context, network, weights, batch, false)));
}

}  // namespace chessrl
