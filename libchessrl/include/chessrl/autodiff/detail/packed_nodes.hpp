#pragma once

#include <chessrl/autodiff/detail/parameters.hpp>

namespace chessrl {

/// A node's boards in the form of a device's `PackedKernels`.
struct PackedNode {
    PackedKernels* kernels = nullptr;
    float* memory = nullptr;
    std::size_t boards = 0;
    std::size_t channels = 0;
    /// Where its floats belong, for as long as they have not been written.
    float* missing_floats = nullptr;
    /// Whether a packed layer made it. Such a layer takes its gradient packed too.
    bool is_result = false;
    /// The node's gradient is the sum of these packed boards, and of its gradient in floats. The second is null unless
    /// there is a first.
    std::array<float*, 2> gradient_terms{};

    void write_missing_floats();
    /// The term's memory becomes the node's.
    void add_gradient_term(float* term);
    void add_gradient_terms_to(float* floats) const;
};

/// What a graph holds in packed form. It stays empty on a device that packs nothing.
class PackedNodes {
public:
    explicit PackedNodes(Backend& backend) : arena_(backend) {}

    void reset();
    [[nodiscard]] bool has_room_for(std::size_t node) const { return node < nodes_.size(); }
    /// It is valid until a later node is asked for.
    PackedNode& operator[](std::size_t node);
    [[nodiscard]] bool has_gradient(std::size_t node) const {
        return has_room_for(node) && nodes_[node].gradient_terms[0] != nullptr;
    }
    void forget_gradients();
    /// Memory that lasts until `reset`. A device can replay its calls only if their addresses repeat. So it has an
    /// arena of its own, in which no list of moves shifts it from step to step.
    float* scratch(std::size_t count) { return arena_.take(count); }

private:
    Arena arena_;
    std::vector<PackedNode> nodes_;
};

}  // namespace chessrl
