#pragma once

#include <chessrl/autodiff/ops.hpp>

namespace chessrl {

/// What a network with a policy and a value gives for a batch of positions and their legal moves.
struct PolicyOutput {
    /// [moves]: each position's legal moves sum to a probability of 1.
    Var log_probabilities;
    /// [positions], for the mover, from -1 to 1.
    Var values;
};

/// Such a network's answers, on the host. It keeps its memory from call to call.
class PolicyInference {
public:
    explicit PolicyInference(Backend& backend = cpu_backend()) : graph_(backend) {}

    /// See `GradGraph::stop_on`.
    void stop_on(const std::atomic<bool>* flag) { graph_.stop_on(flag); }

    /// `more` is passed on to the network's `forward`.
    void run(const auto& network, const Parameters& parameters, const auto& batch, auto... more) {
        graph_.reset(parameters);
        offsets_ = batch.offsets;
        read(network.forward(graph_, batch, more...));
    }

    /// For answers that come from elsewhere: forgets the last ones, and adds a position's.
    void clear();
    void add(std::span<const float> probabilities, float value);

    /// For the mover.
    [[nodiscard]] float value(std::size_t position) const { return values_[position]; }
    [[nodiscard]] std::span<const float> probabilities(std::size_t position) const {
        return std::span(probabilities_).subspan(offsets_[position], offsets_[position + 1] - offsets_[position]);
    }
    /// The index of a move, drawn by its probability. The position must have one.
    std::size_t sample(std::size_t position, Random& random) const;

private:
    void read(const PolicyOutput& output);

    GradGraph graph_;
    std::vector<std::uint32_t> offsets_{0};
    std::vector<float> probabilities_;
    std::vector<float> values_;
};

}  // namespace chessrl
