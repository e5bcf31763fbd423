#include <chessrl/models/policy.hpp>

namespace chessrl {

void PolicyInference::read(const PolicyOutput& output) {
    probabilities_.resize(output.log_probabilities.size());
    values_.resize(output.values.size());
    graph_.read(activate(output.log_probabilities, Activation::exp), probabilities_);
    graph_.read(output.values, values_);
}

void PolicyInference::clear() {
    offsets_.assign(1, 0);
    probabilities_.clear();
    values_.clear();
}

void PolicyInference::add(std::span<const float> probabilities, float value) {
    probabilities_.insert(probabilities_.end(), probabilities.begin(), probabilities.end());
    offsets_.push_back(static_cast<std::uint32_t>(probabilities_.size()));
    values_.push_back(value);
}

std::size_t PolicyInference::sample(std::size_t position, Random& random) const {
    const std::span<const float> chances = probabilities(position);
    float rest = random.uniform();
    std::size_t move = 0;
    for (; move + 1 < chances.size() && rest >= chances[move]; ++move) rest -= chances[move];
    return move;
}

}  // namespace chessrl
