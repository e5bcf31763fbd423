#include <chessrl/autodiff/optimizers.hpp>
#include <chessrl/core/error.hpp>

namespace chessrl {
namespace {

/// By repeated squaring, which unlike `std::pow` rounds alike everywhere.
double power(double base, std::uint64_t exponent) {
    double result = 1;
    for (; exponent > 0; exponent /= 2, base *= base) {
        if (exponent % 2 == 1) result *= base;
    }
    return result;
}

void check_layout(const Buffer& weights, const Buffer& gradients, const Buffer& state) {
    if (gradients.size() != weights.size() || state.size() != weights.size()) {
        fail("the optimizer and the gradients must be made after the last parameter is added");
    }
}

}  // namespace

AdamUpdate Adam::next_update(float rate) const {
    return {.rate = static_cast<float>(rate / (1 - power(options.beta1, steps + 1))),
            .keep = 1 - rate * options.weight_decay,
            .beta1 = options.beta1,
            .beta2 = options.beta2,
            .square_scale = static_cast<float>(1 / (1 - power(options.beta2, steps + 1))),
            .epsilon = options.epsilon};
}

void Adam::apply(const AdamUpdate& update, Parameters& parameters, Buffer& gradients, std::size_t first,
                 std::size_t count) {
    Buffer& weights = parameters.values();
    check_layout(weights, gradients, mean);
    if (first > weights.size() || count > weights.size() - first) fail("the range lies outside the parameters");
    weights.backend().adam(update, weights.data() + first, gradients.data() + first, mean.data() + first,
                           square.data() + first, count);
}

void Adam::step(Parameters& parameters, Buffer& gradients, float rate) {
    apply(next_update(rate), parameters, gradients, 0, gradients.size());
    ++steps;
}

void Sgd::step(Parameters& parameters, Buffer& gradients, float rate) {
    Buffer& weights = parameters.values();
    check_layout(weights, gradients, velocity);
    const SgdUpdate update{.rate = rate, .keep = 1 - rate * options.weight_decay, .momentum = options.momentum};
    weights.backend().sgd(update, weights.data(), gradients.data(), velocity.data(), weights.size());
}

void clip_gradients(Buffer& gradients, float limit) {
    if (!(limit > 0)) fail("the limit of the gradient's norm must be positive, not {}", limit);
    gradients.backend().clip_norm(gradients.data(), limit, gradients.size());
}

}  // namespace chessrl
