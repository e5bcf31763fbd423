#include <chessrl/autodiff/detail/packed_nodes.hpp>

#include <utility>

namespace chessrl {

void PackedNode::write_missing_floats() {
    if (float* floats = std::exchange(missing_floats, nullptr))
        kernels->unpack_boards(memory, floats, false, boards, channels);
}

void PackedNode::add_gradient_term(float* term) {
    if (gradient_terms[1] != nullptr) return kernels->add_boards(term, gradient_terms[1], boards, channels);
    gradient_terms[gradient_terms[0] == nullptr ? 0 : 1] = term;
}

void PackedNode::add_gradient_terms_to(float* floats) const {
    for (float* term : gradient_terms) {
        if (term != nullptr) kernels->unpack_boards(term, floats, true, boards, channels);
    }
}

void PackedNodes::reset() {
    nodes_.clear();
    arena_.reset();
}

PackedNode& PackedNodes::operator[](std::size_t node) {
    if (!has_room_for(node)) nodes_.resize(node + 1);
    return nodes_[node];
}

void PackedNodes::forget_gradients() {
    for (PackedNode& node : nodes_) node.gradient_terms = {};
}

}  // namespace chessrl
