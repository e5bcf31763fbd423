#include <chessrl/learn/programmed/detail/circuit.hpp>

#include <algorithm>

namespace chessrl {

Signal& Signal::operator+=(const Signal& other) {
    if (circuit_ != nullptr && other.circuit_ != nullptr && circuit_ != other.circuit_)
        fail("the signals belong to different circuits");
    if (circuit_ == nullptr) circuit_ = other.circuit_;
    constant_ += other.constant_;
    for (const Term term : std::vector(other.terms_)) {  // a copy, since `other` may be this signal
        const auto place = std::ranges::lower_bound(terms_, term.neuron, {}, &Term::neuron);
        if (place == terms_.end() || place->neuron != term.neuron) {
            terms_.insert(place, term);
        } else {
            place->weight += term.weight;
            if (place->weight == 0) terms_.erase(place);
        }
    }
    return *this;
}

Signal& Signal::operator*=(double factor) {
    constant_ *= factor;
    for (Term& term : terms_) term.weight *= factor;
    if (factor == 0) terms_.clear();
    return *this;
}

Signal relu(const Signal& x) {
    if (x.terms_.empty()) return std::max(x.constant_, 0.0);
    const auto [least, most] = x.circuit_->range(x);
    if (most <= 0) return 0;
    return least >= 0 && x.terms_.size() == 1 ? x : x.circuit_->neuron(x, most);
}

Signal all_of(const std::vector<Signal>& bits) {
    Signal sum = 1;
    const Signal* only = nullptr;
    int unknown = 0;
    for (const Signal& bit : bits) {
        if (bit.is(0)) return 0;
        if (bit.is(1)) continue;
        sum += bit - 1;
        only = &bit;
        ++unknown;
    }
    if (unknown == 1) return *only;
    return sum.terms_.empty() || sum.circuit_->range(sum).second <= 0 ? relu(sum) : sum.circuit_->neuron(sum, 1);
}

Signal any_of(const std::vector<Signal>& bits) {
    std::vector<Signal> absent;
    absent.reserve(bits.size());
    for (const Signal& bit : bits) absent.push_back(!bit);
    return !all_of(absent);
}

Signal saturate(const Signal& x, double cap) {
    if (!x.terms_.empty() && x.circuit_->range(x).first >= 0) return cap - relu(cap - x);  // one neuron will do
    return relu(x) - relu(x - cap);
}

Signal max_of(std::vector<Signal> signals) {
    std::erase_if(signals, [](const Signal& signal) { return signal.is(0); });
    while (signals.size() > 1) {
        std::vector<Signal> winners;
        for (std::size_t i = 0; i + 1 < signals.size(); i += 2)
            winners.push_back(relu(signals[i]) + relu(signals[i + 1] - signals[i]));
        if (signals.size() % 2 == 1) winners.push_back(signals.back());
        signals = std::move(winners);
    }
    return signals.empty() ? 0 : signals[0];
}

}  // namespace chessrl
