#include <chessrl/core/detail/text.hpp>
#include <chessrl/learn/programmed/detail/circuit.hpp>

#include <algorithm>
#include <bit>

namespace chessrl {

Circuit::Circuit(std::size_t inputs) : inputs_(inputs), neurons_(inputs) {}

Signal Circuit::of(std::uint32_t neuron) {
    Signal signal;
    signal.circuit_ = this;
    signal.terms_ = {{neuron, 1}};
    return signal;
}

Signal Circuit::input(std::size_t index) {
    if (index >= inputs_) fail("the circuit has {} inputs, and none numbered {}", inputs_, index);
    return of(static_cast<std::uint32_t>(index));
}

const Signal& Circuit::named(const std::string& label) const {
    if (!names_.contains(label)) fail("the circuit has no signal named {}", quote(label));
    return names_.at(label);
}

std::pair<double, double> Circuit::range(const Signal& x) const {
    std::pair<double, double> ends{x.constant_, x.constant_};
    for (const auto& [neuron, weight] : x.terms_)
        (weight < 0 ? ends.first : ends.second) += weight * neurons_[neuron].most;
    return ends;
}

int Circuit::depth(const Signal& x) const {
    int deepest = 0;
    for (const Signal::Term& term : x.terms_) deepest = std::max(deepest, neurons_[term.neuron].depth);
    return deepest;
}

Signal Circuit::neuron(const Signal& sum, double most) {
    auto hash = std::bit_cast<std::uint64_t>(sum.constant_ + 0.0);  // adding zero makes -0 into 0
    for (const auto& [neuron, weight] : sum.terms_) hash = mix64(hash + neuron) ^ std::bit_cast<std::uint64_t>(weight);
    for (auto [twin, end] = by_sum_.equal_range(hash); twin != end; ++twin) {
        const Signal& known = neurons_[twin->second].sum;
        if (known.constant_ == sum.constant_ && known.terms_ == sum.terms_) return of(twin->second);
    }
    const auto index = static_cast<std::uint32_t>(neurons_.size());
    neurons_.push_back({sum, depth(sum) + 1, most});
    by_sum_.emplace(hash, index);
    return of(index);
}

std::uint32_t Circuit::layered(std::uint32_t index, int target) {
    if (target == 0) return index;
    if (const auto known = layered_.find({index, target}); known != layered_.end()) return known->second;
    const Neuron original = neurons_[index];
    // A neuron is never negative, so a ReLU carries it unchanged.
    const Signal sum = target > original.depth ? of(layered(index, target - 1)) : at_depth(original.sum, target - 1);
    const std::uint32_t made = neuron(sum, original.most).terms_[0].neuron;
    neurons_[made].depth = target;  // its sum may have cancelled to a constant
    return layered_[{index, target}] = layered_[{made, target}] = made;
}

Signal Circuit::at_depth(const Signal& x, int target) {
    // Many early terms are added up early, and only their sum is carried.
    constexpr std::size_t most_carried = 16;
    std::map<int, Signal> by_depth;
    for (const auto& [neuron, weight] : x.terms_) by_depth[neurons_[neuron].depth] += weight * of(neuron);
    Signal early;
    for (const auto& [level, terms] : by_depth) {
        early += terms;
        if (level < target && early.terms_.size() > most_carried) early = signed_channels(early);
    }
    Signal moved = x.constant_;
    for (const auto& [neuron, weight] : early.terms_) moved += weight * of(layered(neuron, target));
    return moved;
}

std::vector<SparseLayer> Circuit::compile(const std::vector<Branch>& branches) {
    int last = 0;
    for (const Branch& branch : branches) last = std::max(last, depth(branch.signal) + 1);
    if (last >= static_cast<int>(SparseNetwork::max_layers))
        fail("the circuit is deeper than {} layers", SparseNetwork::max_layers);
    Signal read_out;
    for (const auto& [signal, weight] : branches) {
        const Signal channels = at_depth(signed_channels(signal), last);
        read_out.constant_ += weight * channels.constant_;
        for (const Signal::Term& term : channels.terms_) read_out.terms_.push_back({term.neuron, weight * term.weight});
    }
    return emit(read_out, last);
}

std::vector<SparseLayer> Circuit::emit(const Signal& read_out, int layers) const {
    // The order in which neurons were made follows the compiler's order of evaluation, so they go by what they compute.
    std::vector<std::uint64_t> digests(neurons_.size());
    for (std::size_t i = 0; i < digests.size(); ++i) {
        const Signal& sum = neurons_[i].sum;
        std::uint64_t digest = i < inputs_ ? i : std::bit_cast<std::uint64_t>(sum.constant_ + 0.0);
        for (const auto& [neuron, weight] : sum.terms_)
            digest += mix64(digests[neuron] ^ std::bit_cast<std::uint64_t>(weight));
        digests[i] = Random(digest).next();
    }

    // From the output back, so that only the neurons that it depends on are met.
    std::vector<SparseLayer> emitted(layers + 1);
    std::vector<const Signal*> rows{&read_out};
    std::vector<std::uint32_t> place(neurons_.size());
    for (int level = layers; level >= 0; --level) {
        std::vector<std::pair<std::size_t, std::uint32_t>> sources;
        for (const Signal* row : rows) {
            for (const Signal::Term& term : row->terms_)
                sources.emplace_back(neurons_[term.neuron].sum.terms_.size(), term.neuron);
        }
        // Neurons with equally many weights lie together, which keeps the processor's branch prediction right.
        std::ranges::sort(sources, {}, [&](const auto& source) {
            return std::tuple(source.first, digests[source.second], source.second);
        });
        sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
        for (std::uint32_t i = 0; i < sources.size(); ++i)
            place[sources[i].second] = level == 0 ? sources[i].second : i;

        SparseLayer& layer = emitted[level];
        for (const Signal* row : rows) {
            std::map<std::uint32_t, double> weights;
            for (const auto& [neuron, weight] : row->terms_) weights[place[neuron]] += weight;
            for (const auto& [column, weight] : weights) {
                layer.columns.push_back(column);
                layer.weights.push_back(static_cast<float>(weight));
            }
            layer.offsets.push_back(static_cast<std::uint32_t>(layer.columns.size()));
            layer.biases.push_back(static_cast<float>(row->constant_ + 0.0));
        }
        rows.clear();
        for (const auto& source : sources) rows.push_back(&neurons_[source.second].sum);
    }
    return emitted;
}

}  // namespace chessrl
