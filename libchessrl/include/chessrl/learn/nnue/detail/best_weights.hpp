#pragma once

#include <chessrl/learn/trainer.hpp>

#include <optional>

namespace chessrl {

/// The weights with the lowest validation loss so far, and whether that loss is still falling.
struct BestWeights {
    /// None before the first validation.
    std::optional<Parameters> weights;
    std::optional<Parameters> statistics;
    std::uint64_t step = 0;
    double loss = 0;
    /// The result's share of the target that `loss` is for.
    float wdl = 0;
    std::uint64_t latest_step = 0;
    /// The last validation that was 2% below the milestone before it.
    std::uint64_t milestone_step = 0;
    double milestone_loss = 0;

    /// Takes the loss that the same weights have under another target.
    void change_target(float new_wdl, double new_loss);
    /// Takes a validation under the current target.
    void add(std::uint64_t at_step, const Trainer& validated, double validated_loss);
    [[nodiscard]] bool beats_latest() const { return step < latest_step; }
    /// Whether the last third of the run, up to its latest validation, has brought no milestone.
    [[nodiscard]] bool has_stalled() const { return weights && 2 * latest_step >= 3 * milestone_step; }

    /// In a checkpoint. `layout` is any state of the same network.
    void save(TensorFile& state) const;
    static BestWeights load(const TensorFile& state, const Trainable& layout);
};

}  // namespace chessrl
