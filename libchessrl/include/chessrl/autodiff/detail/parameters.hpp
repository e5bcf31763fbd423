#pragma once

#include <chessrl/backend/detail/buffer.hpp>
#include <chessrl/backend/detail/cpu.hpp>
#include <chessrl/core/detail/random.hpp>
#include <chessrl/core/detail/shape.hpp>

#include <string>
#include <vector>

namespace chessrl {

/// Where one tensor lies in its `Parameters`, and in any buffer of gradients or moments for them.
struct Parameter {
    Shape shape;
    std::size_t offset = 0;
};

/// A network's named tensors in one flat buffer, so that an optimizer step is one kernel.
class Parameters {
public:
    struct Entry {
        std::string name;
        Parameter parameter;
    };

    explicit Parameters(Backend& backend = cpu_backend()) : values_(backend, 0) {}

    /// Adds a tensor of zeros.
    Parameter add(std::string name, const Shape& shape);
    /// Draws a tensor's values uniformly from [-bound, bound).
    void randomise(const Parameter& parameter, float bound, Random& random);

    void set(const Parameter& parameter, std::span<const float> host);
    [[nodiscard]] std::vector<float> get(const Parameter& parameter) const;

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] bool contains(std::string_view name) const;
    /// Throws if there is none of this name.
    [[nodiscard]] Parameter find(std::string_view name) const;
    /// The number of weights. The buffer is a little longer, since each tensor is aligned.
    [[nodiscard]] std::size_t count() const;

    Buffer& values() { return values_; }
    [[nodiscard]] const Buffer& values() const { return values_; }
    /// Zeros in the same layout, to hold gradients.
    [[nodiscard]] Buffer zeros() const { return {values_.backend(), values_.size()}; }

private:
    std::vector<Entry> entries_;
    Buffer values_;
};

/// The weights [inputs, outputs] and the bias [outputs] of a dense or sparse-input layer.
struct Layer {
    /// Adds zeros under the names `name.weight` and `name.bias`.
    Layer(Parameters& parameters, const std::string& name, std::size_t inputs, std::size_t outputs);

    Layer(const Parameter& weight, const Parameter& bias) : weight(weight), bias(bias) {}

    /// Draws weights of variance gain^2 / `active_inputs`. A gain of sqrt(2) suits ReLU (He et al.).
    void randomise(Parameters& parameters, float gain, std::size_t active_inputs, Random& random) const;

    Parameter weight;
    Parameter bias;
};

}  // namespace chessrl
