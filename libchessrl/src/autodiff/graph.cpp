#include <chessrl/autodiff/detail/graph.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>

namespace chessrl {
namespace {

void check_size(std::size_t count, const Shape& shape) {
    if (count != shape.size()) fail("{} values do not fit the shape {}", count, shape.text());
}

}  // namespace

void GradGraph::reset() {
    ++step_;
    nodes_.clear();
    arena_.reset();
    packed_.reset();
    parameters_ = nullptr;
    parameter_gradients_ = nullptr;
}

void GradGraph::reset(const Parameters& parameters, Buffer* gradients) {
    if (gradients != nullptr && gradients->size() != parameters.values().size()) {
        fail("the gradients must have the parameters' layout; make them with Parameters::zeros");
    }
    reset();
    parameters_ = &parameters;
    parameter_gradients_ = gradients;
}

void GradGraph::refuse(const char* op, const Var& x) const {
    if (x.graph != this) fail("{}: the operands belong to different graphs", op);
    fail("{}: a Var is used after its graph was reset", op);
}

void GradGraph::check_stop() const {
    if (stop_ != nullptr && stop_->load(std::memory_order_relaxed)) throw Interrupted{};
}

Var GradGraph::add_node(const Shape& shape, float* value, bool needs_gradient) {
    check_stop();
    nodes_.emplace_back();
    return {this, static_cast<std::uint32_t>(nodes_.size() - 1), shape, value, needs_gradient, step_};
}

Var GradGraph::add_leaf(std::span<const float> host, const Shape& shape, bool needs_gradient) {
    check_size(host.size(), shape);
    float* value = scratch(host.size());
    backend_->upload(value, host.data(), host.size_bytes());
    return add_node(shape, value, needs_gradient);
}

Var GradGraph::constant(std::span<const float> host, const Shape& shape) { return add_leaf(host, shape, false); }

Var GradGraph::variable(std::span<const float> host, const Shape& shape) { return add_leaf(host, shape, true); }

Var GradGraph::parameter(const Parameter& parameter) {
    if (parameters_ == nullptr || parameter.offset + parameter.shape.size() > parameters_->values().size()) {
        fail("the parameter is not one of those given to GradGraph::reset");
    }
    auto* value = const_cast<float*>(parameters_->values().data()) + parameter.offset;  // ops never write to an input
    const Var leaf = add_node(parameter.shape, value, parameter_gradients_ != nullptr);
    if (leaf.needs_gradient) nodes_.back().gradient = parameter_gradients_->data() + parameter.offset;
    return leaf;
}

float* GradGraph::gradient(const Var& x) {
    if (!holds(x)) refuse("gradient", x);
    float*& memory = nodes_[x.node].gradient;
    if (memory == nullptr) {
        memory = scratch(x.size());
        backend_->fill(memory, 0, x.size());
    }
    return memory;
}

std::size_t GradGraph::backward(const Var& loss) {
    if (loss.graph != this || loss.size() != 1)
        fail("backward needs a scalar of this graph, not {}", loss.shape.text());
    check("backward", loss);
    for (Node& node : nodes_) {
        if (node.backward != nullptr) node.gradient = nullptr;  // only leaves keep what an earlier call gave them
    }
    packed_.forget_gradients();
    float* one = scratch(1);
    backend_->fill(one, 1, 1);
    backend_->add_row(one, gradient(loss), 1, 1);

    // A node has a gradient exactly when the loss reaches it.
    std::size_t ran = 0;
    for (std::size_t i = loss.node + 1; i-- > 0;) {
        const Node& node = nodes_[i];
        if (node.backward == nullptr || (node.gradient == nullptr && !packed_.has_gradient(i))) continue;
        check_stop();
        node.backward(node.closure.data(), node.gradient);
        ++ran;
    }
    return ran;
}

void GradGraph::read(const Var& x, std::span<float> host) const {
    check("read", x);
    check_size(host.size(), x.shape);
    backend_->download(host.data(), x.value, host.size_bytes());
}

float GradGraph::item(const Var& x) const {
    float value = 0;
    read(x, {&value, 1});
    return value;
}

void GradGraph::read_gradient(const Var& x, std::span<float> host) const {
    check("read_gradient", x);
    check_size(host.size(), x.shape);
    const float* memory = nodes_[x.node].gradient;
    if (packed_.has_gradient(x.node)) {
        Buffer total(*backend_, x.size());
        if (memory != nullptr) backend_->copy(total.data(), memory, host.size_bytes());
        packed_[x.node].add_gradient_terms_to(total.data());
        total.download(host);
    } else if (memory != nullptr) {
        backend_->download(host.data(), memory, host.size_bytes());
    } else {
        std::ranges::fill(host, 0.0F);
    }
}

}  // namespace chessrl
