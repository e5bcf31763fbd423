#include <chessrl/learn/nnue/best_weights.hpp>

#include <bit>

namespace chessrl {

void BestWeights::change_target(float new_wdl, double new_loss) {
    if (loss > 0) milestone_loss *= new_loss / loss;
    wdl = new_wdl;
    loss = new_loss;
}

void BestWeights::add(std::uint64_t at_step, const Parameters& validated, double validated_loss) {
    if (!weights || validated_loss < 0.98 * milestone_loss) {
        milestone_step = at_step;
        milestone_loss = validated_loss;
    }
    latest_step = at_step;
    if (weights && loss < validated_loss) return;
    weights = validated;
    step = at_step;
    loss = validated_loss;
}

// The losses are stored as their bits, so that a resumed run compares them as an unbroken one does.
void BestWeights::save(TensorFile& state) const {
    if (!weights) return;
    state.add<float>("state.best.weights", {weights->values().size()}, weights->values().to_host());
    state.metadata["state.best.step"] = std::to_string(step);
    state.metadata["state.best.loss"] = std::to_string(std::bit_cast<std::uint64_t>(loss));
    state.metadata["state.best.wdl"] = std::to_string(std::bit_cast<std::uint32_t>(wdl));
    state.metadata["state.best.latest_step"] = std::to_string(latest_step);
    state.metadata["state.best.milestone_step"] = std::to_string(milestone_step);
    state.metadata["state.best.milestone_loss"] = std::to_string(std::bit_cast<std::uint64_t>(milestone_loss));
}

BestWeights BestWeights::load(const TensorFile& state, const Parameters& layout) {
    if (!state.metadata.contains("state.best.step")) return {};
    Parameters weights = layout;
    weights.values().upload(state.get<float>("state.best.weights", {layout.values().size()}));
    return {std::move(weights),
            state.count("state.best.step"),
            std::bit_cast<double>(state.count("state.best.loss")),
            std::bit_cast<float>(static_cast<std::uint32_t>(state.count("state.best.wdl"))),
            state.count("state.best.latest_step"),
            state.count("state.best.milestone_step"),
            std::bit_cast<double>(state.count("state.best.milestone_loss"))};
}

}  // namespace chessrl
