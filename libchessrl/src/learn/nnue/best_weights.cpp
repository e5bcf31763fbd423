#include <chessrl/learn/nnue/detail/best_weights.hpp>

#include <bit>

namespace chessrl {

void BestWeights::change_target(float new_wdl, double new_loss) {
    if (loss > 0) milestone_loss *= new_loss / loss;
    wdl = new_wdl;
    loss = new_loss;
}

void BestWeights::add(std::uint64_t at_step, const Trainer& validated, double validated_loss) {
    if (!weights || validated_loss < 0.98 * milestone_loss) {
        milestone_step = at_step;
        milestone_loss = validated_loss;
    }
    latest_step = at_step;
    if (weights && loss < validated_loss) return;
    weights = validated.model_weights();
    statistics = validated.state().statistics;
    step = at_step;
    loss = validated_loss;
}

// The losses are stored as their bits, so that a resumed run compares them as an unbroken one does.
void BestWeights::save(TensorFile& state) const {
    if (!weights) return;
    save_values(state, "state.best.weights", *weights);
    save_values(state, "state.best.statistics", *statistics);
    state.metadata["state.best.step"] = std::to_string(step);
    state.metadata["state.best.loss"] = std::to_string(std::bit_cast<std::uint64_t>(loss));
    state.metadata["state.best.wdl"] = std::to_string(std::bit_cast<std::uint32_t>(wdl));
    state.metadata["state.best.latest_step"] = std::to_string(latest_step);
    state.metadata["state.best.milestone_step"] = std::to_string(milestone_step);
    state.metadata["state.best.milestone_loss"] = std::to_string(std::bit_cast<std::uint64_t>(milestone_loss));
}

BestWeights BestWeights::load(const TensorFile& state, const Trainable& layout) {
    if (!state.metadata.contains("state.best.step")) return {};
    Parameters weights = layout.weights;
    Parameters statistics = layout.statistics;
    load_values(state, "state.best.weights", weights);
    load_values(state, "state.best.statistics", statistics);
    return {std::move(weights),
            std::move(statistics),
            state.count("state.best.step"),
            std::bit_cast<double>(state.count("state.best.loss")),
            std::bit_cast<float>(static_cast<std::uint32_t>(state.count("state.best.wdl"))),
            state.count("state.best.latest_step"),
            state.count("state.best.milestone_step"),
            std::bit_cast<double>(state.count("state.best.milestone_loss"))};
}

}  // namespace chessrl
