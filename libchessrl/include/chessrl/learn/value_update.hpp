#pragma once

#include <chessrl/learn/step_context.hpp>
#include <chessrl/learn/trainable.hpp>
#include <chessrl/models/network.hpp>

namespace chessrl {

/// The update that `td` and `nnue` share: one step of Adam that moves a network's values towards chances to win. The
/// batch is cut into a fixed number of shards, so any number of threads or ranks gives the same bits. It keeps its
/// memory from update to update.
class ValueUpdate {
public:
    enum class Loss : std::uint8_t { cross_entropy, squared };

    struct Samples {
        InputBatch inputs;
        /// For each position, the mover's chance to win, with a draw as a half.
        std::vector<float> targets;
    };
    /// Appends the samples [first, last) of the batch. Several threads may call it at once.
    using Source = std::function<void(std::size_t first, std::size_t last, Samples& samples)>;

    struct Batch {
        std::size_t size = 0;
        std::size_t shards = 1;
        Source source{};
        Loss loss = Loss::cross_entropy;
        /// The network's chance to win is sigmoid(this times its logit).
        float logit_factor = 1;
    };

    struct Step {
        float rate = 0;
        /// If above 0, every weight is then held within plus and minus this.
        float clip = 0;
        /// The share by which the running average then moves towards the weights.
        float average_share = 0;
    };

    /// Returns the batch's mean loss before the update. If it is interrupted, `state` is as it was.
    double apply(StepContext& context, const Network& network, Trainable& state, const Batch& batch, const Step& step);
    /// The batch's mean loss under these weights.
    double measure(StepContext& context, const Network& network, const Parameters& weights, const Batch& batch);

private:
    struct Worker {
        explicit Worker(Backend& backend) : graph(backend) {}

        GradGraph graph;
        Samples samples;
    };

    /// The chunk for each shard. It writes the shard's share of the loss, and with `trains` adds to its gradient.
    StepContext::Chunk shard_chunk(StepContext& context, const Network& network, const Parameters& weights,
                                   const Batch& batch, bool trains);

    std::vector<std::unique_ptr<Worker>> workers_;
    std::vector<Buffer> gradients_;
};

}  // namespace chessrl
