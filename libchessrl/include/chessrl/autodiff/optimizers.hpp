#pragma once

#include <chessrl/autodiff/detail/parameters.hpp>

namespace chessrl {

struct AdamOptions {
    float beta1 = 0.9F;
    float beta2 = 0.999F;
    float epsilon = 1e-8F;
    /// Decoupled, as in AdamW: each step multiplies the weights by 1 - rate * weight_decay.
    float weight_decay = 0;
};

/// Adam (Kingma and Ba). `mean`, `square` and `steps` are all the state that a checkpoint needs.
struct Adam {
    explicit Adam(const Parameters& parameters, AdamOptions options = {})
        : options(options), mean(parameters.zeros()), square(parameters.zeros()) {}

    /// Updates the parameters, and leaves the gradients at zero for the next step.
    void step(Parameters& parameters, Buffer& gradients, float rate);

    /// `step` in parts, so that threads can share it: `apply` the `next_update` to each range of the buffers, and then
    /// add 1 to `steps`.
    [[nodiscard]] AdamUpdate next_update(float rate) const;
    void apply(const AdamUpdate& update, Parameters& parameters, Buffer& gradients, std::size_t first,
               std::size_t count);

    AdamOptions options;
    Buffer mean;
    Buffer square;
    std::uint64_t steps = 0;
};

struct SgdOptions {
    float momentum = 0;
    /// Decoupled, as in `AdamOptions`.
    float weight_decay = 0;
};

struct Sgd {
    explicit Sgd(const Parameters& parameters, SgdOptions options = {})
        : options(options), velocity(parameters.zeros()) {}

    /// Updates the parameters, and leaves the gradients at zero for the next step.
    void step(Parameters& parameters, Buffer& gradients, float rate);

    SgdOptions options;
    Buffer velocity;
};

/// Scales the gradients down to a Euclidean norm of at most `limit`.
void clip_gradients(Buffer& gradients, float limit);

}  // namespace chessrl
