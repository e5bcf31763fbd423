#pragma once

#include <chessrl/autodiff/detail/packed_nodes.hpp>
#include <chessrl/autodiff/detail/parameters.hpp>
#include <chessrl/core/error.hpp>

#include <atomic>
#include <mutex>
#include <new>
#include <type_traits>

namespace chessrl {

class GradGraph;

/// A tensor in a graph. It is valid until that graph's next `reset`, and using it after that is an error.
struct Var {
    GradGraph* graph = nullptr;
    std::uint32_t node = 0;
    Shape shape;
    /// Device memory.
    float* value = nullptr;
    /// Whether a variable or a trained parameter lies upstream.
    bool needs_gradient = false;
    /// How often the graph had been reset when this was made.
    std::uint32_t step = 0;

    [[nodiscard]] std::size_t size() const { return shape.size(); }
};

/// Reverse-mode automatic differentiation on flat arenas. An op computes its value at once and records how to pass a
/// gradient back. `reset` keeps the arenas, so a step no larger than an earlier one allocates nothing.
class GradGraph {
public:
    explicit GradGraph(Backend& backend = cpu_backend()) : backend_(&backend), arena_(backend), packed_(backend) {}
    GradGraph(const GradGraph&) = delete;
    GradGraph& operator=(const GradGraph&) = delete;

    /// Starts a new step with no parameters.
    void reset();
    /// Starts a new step on `parameters`. `backward` adds to `gradients`; without them the step is inference.
    void reset(const Parameters& parameters, Buffer* gradients = nullptr);

    /// Once this flag is set, the next op, forward or backward, throws `Interrupted`. Null means no flag.
    void stop_on(const std::atomic<bool>* flag) { stop_ = flag; }

    /// Copies in values that need no gradient.
    Var constant(std::span<const float> host, const Shape& shape);
    /// Copies in values whose gradient is wanted.
    Var variable(std::span<const float> host, const Shape& shape);
    /// One of this step's parameters, not copied.
    Var parameter(const Parameter& parameter);

    /// Adds the gradient of a scalar to every variable and parameter that it depends on. Ops that it does not reach
    /// are skipped. Returns the number of ops that ran.
    std::size_t backward(const Var& loss);

    void read(const Var& x, std::span<float> host) const;
    /// The value of a tensor with one element.
    [[nodiscard]] float item(const Var& x) const;
    /// Zeros if no `backward` has reached `x`.
    void read_gradient(const Var& x, std::span<float> host) const;
    /// Whether this step's parameters take gradients.
    [[nodiscard]] bool is_training() const { return parameter_gradients_ != nullptr; }
    [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }

    // For writing ops.

    /// Throws, naming `op`, unless `x` was made in this graph since its last `reset`. An op checks each of its inputs.
    void check(const char* op, const Var& x) const {
        if (!holds(x)) refuse(op, x);
        if (packed_.has_room_for(x.node)) packed_[x.node].write_missing_floats();
    }
    [[nodiscard]] bool holds(const Var& x) const { return x.graph == this && x.step == step_; }
    /// The number of resets so far.
    [[nodiscard]] std::uint32_t step() const { return step_; }

    [[nodiscard]] Backend& backend() const { return *backend_; }
    /// Uninitialised device memory that lasts until `reset`.
    float* scratch(std::size_t count) { return arena_.take(count); }

    /// Copies plain values to device memory that lasts until `reset`.
    template <class T>
        requires(sizeof(T) % sizeof(float) == 0)
    const T* upload(std::span<const T> host) {
        void* memory = scratch(host.size_bytes() / sizeof(float));
        backend_->upload(memory, host.data(), host.size_bytes());
        return static_cast<const T*>(memory);
    }

    /// Makes an op's output from the `value` that it has computed. `backward(const float* gradient)` must add to the
    /// `gradient` of each input that needs one. It is stored in the node, so it may capture only plain values.
    template <class Backward>
    Var record(const Shape& shape, float* value, bool needs_gradient, const Backward& backward) {
        static_assert(std::is_trivially_copyable_v<Backward> && sizeof(Backward) <= sizeof(Node::closure));
        const Var output = add_node(shape, value, needs_gradient);
        if (needs_gradient) {
            new (nodes_.back().closure.data()) Backward(backward);
            nodes_.back().backward = [](const void* closure, const float* gradient) {
                (*static_cast<const Backward*>(closure))(gradient);
            };
        }
        return output;
    }

    /// Where the gradient of `x` accumulates. It is zero when first asked for.
    float* gradient(const Var& x);

    /// For the convolutions of a GPU. The `backward` of a node with packed terms gets a null gradient if it has no
    /// other.
    PackedNodes& packed() { return packed_; }

private:
    struct Node {
        Node() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the closure

        float* gradient = nullptr;
        void (*backward)(const void* closure, const float* gradient) = nullptr;
        alignas(void*) std::array<std::byte, 368> closure;
    };

    [[noreturn]] void refuse(const char* op, const Var& x) const;
    void check_stop() const;
    Var add_node(const Shape& shape, float* value, bool needs_gradient);
    Var add_leaf(std::span<const float> host, const Shape& shape, bool needs_gradient);

    Backend* backend_;
    Arena arena_;
    /// Unpacking changes no value, so a const graph may do it.
    mutable PackedNodes packed_;
    std::vector<Node> nodes_;
    const Parameters* parameters_ = nullptr;
    Buffer* parameter_gradients_ = nullptr;
    const std::atomic<bool>* stop_ = nullptr;
    std::uint32_t step_ = 0;
};

/// The graph of an op's input, after `GradGraph::check`.
inline GradGraph* graph_of(const char* op, const Var& x) {
    if (x.graph == nullptr) fail("{}: a Var is empty", op);
    x.graph->check(op, x);
    return x.graph;
}

/// Where a value lies, for a `Readback`.
inline Extent extent_of(const Var& x) {
    graph_of("extent_of", x);
    return {x.value, x.size() * sizeof(float)};
}

}  // namespace chessrl
