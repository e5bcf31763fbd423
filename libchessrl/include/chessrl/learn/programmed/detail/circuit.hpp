#pragma once

#include <chessrl/models/networks/detail/sparse_network.hpp>

#include <map>
#include <unordered_map>

namespace chessrl {

class Circuit;

/// A constant plus a weighted sum of a circuit's neurons. Sums and multiples are free: only gates make neurons.
/// With whole numbers and powers of two as weights, a circuit is exact in floats.
class Signal {
public:
    Signal(double constant = 0) : constant_(constant) {}

    Signal& operator+=(const Signal& other);
    Signal& operator*=(double factor);
    Signal& operator-=(const Signal& other) { return *this += -other; }
    friend Signal operator+(Signal a, const Signal& b) { return a += b; }
    friend Signal operator-(Signal a, const Signal& b) { return a -= b; }
    friend Signal operator*(double factor, Signal a) { return a *= factor; }
    friend Signal operator-(Signal a) { return a *= -1; }

    /// Whether it has folded to this constant.
    [[nodiscard]] bool is(double value) const { return terms_.empty() && constant_ == value; }

private:
    friend class Circuit;
    friend Signal relu(const Signal& x);
    friend Signal all_of(const std::vector<Signal>& bits);
    friend Signal saturate(const Signal& x, double cap);

    struct Term {
        std::uint32_t neuron;
        double weight;
        bool operator==(const Term&) const = default;
    };

    Circuit* circuit_ = nullptr;
    double constant_;
    /// By neuron, with no zero weights.
    std::vector<Term> terms_;
};

// The gates. A bit is a signal that is always 0 or 1.

Signal relu(const Signal& x);
/// AND of bits: relu(sum - count + 1).
Signal all_of(const std::vector<Signal>& bits);
/// OR of bits.
Signal any_of(const std::vector<Signal>& bits);
/// NOT of a bit.
inline Signal operator!(const Signal& bit) { return 1 - bit; }
/// x held between 0 and `cap`: relu(x) - relu(x - cap).
Signal saturate(const Signal& x, double cap = 1);
/// The largest of signals that are never negative; 0 if there are none.
Signal max_of(std::vector<Signal> signals);
/// x where the bit is 1, and 0 where it is 0, for an x from 0 to `bound`.
inline Signal when(const Signal& bit, const Signal& x, double bound) { return relu(x - bound * !bit); }
/// x as the difference of two neurons, its positive and its negative channel. Many gates can then share a long sum.
inline Signal signed_channels(const Signal& x) { return relu(x) - relu(-x); }

/// A ReLU network that is written and not trained (weight-space programming, after Takehi, Teoh, Zhang and Khattab).
/// Equal gates share a neuron, and a gate whose result is known is folded away. Its signals must not outlive it.
class Circuit {
public:
    /// Inputs are bits.
    explicit Circuit(std::size_t inputs);
    Circuit(const Circuit&) = delete;
    Circuit& operator=(const Circuit&) = delete;

    Signal input(std::size_t index);

    /// Gives a signal a name, so that it can be found and tested alone, and returns it.
    Signal name(const std::string& label, Signal signal) { return names_[label] = std::move(signal); }
    [[nodiscard]] const Signal& named(const std::string& label) const;

    /// One part of the output, with the weight that reads it out. A weight of 0 ablates it and keeps its neurons.
    struct Branch {
        Signal signal;
        double weight = 1;
    };

    /// Layers that each read only the one before. The last adds up the branches, each from its own signed channels.
    /// Neurons that no branch depends on are left out, and those that are needed later are carried forward.
    std::vector<SparseLayer> compile(const std::vector<Branch>& branches);

private:
    friend Signal relu(const Signal& x);
    friend Signal all_of(const std::vector<Signal>& bits);
    friend Signal saturate(const Signal& x, double cap);

    struct Neuron {
        /// What goes into its ReLU.
        Signal sum;
        int depth = 0;
        double most = 1;
    };

    Signal of(std::uint32_t neuron);
    [[nodiscard]] std::pair<double, double> range(const Signal& x) const;
    [[nodiscard]] int depth(const Signal& x) const;
    /// A neuron for relu(sum), known to be at most `most`.
    Signal neuron(const Signal& sum, double most);
    /// The same value, from neurons at exactly this depth.
    Signal at_depth(const Signal& x, int target);
    /// A neuron at the given depth with the same value as another, whose own sum is also at its proper depth.
    std::uint32_t layered(std::uint32_t index, int target);
    [[nodiscard]] std::vector<SparseLayer> emit(const Signal& read_out, int layers) const;

    std::size_t inputs_;
    std::vector<Neuron> neurons_;
    /// Only ever searched, never walked, so its order cannot matter.
    std::unordered_multimap<std::uint64_t, std::uint32_t> by_sum_;
    std::map<std::pair<std::uint32_t, int>, std::uint32_t> layered_;
    std::map<std::string, Signal> names_;
};

}  // namespace chessrl
