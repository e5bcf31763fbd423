#pragma once

#include <chessrl/autodiff/detail/graph.hpp>

#include <functional>

namespace chessrl {

/// The element at which `backward` and finite differences disagree most.
struct GradientCheck {
    /// The distance between the two, over 1 + |gradient|. It stays below about 0.005 for a right gradient, unless an
    /// input lies within a step of a kink.
    float error = 0;
    std::size_t input = 0;
    std::size_t element = 0;
    float gradient = 0;
    float estimate = 0;
};

struct GradientCheckOptions {
    /// The inputs are drawn uniformly from [low, high).
    float low = -1;
    float high = 1;
    float step = 1e-3F;
    std::uint64_t seed = 7;
};

/// Checks the gradients of an op or a loss by central differences. `function` gets a variable of each shape, and its
/// output may have any shape. It runs twice for every element, so keep the shapes small.
GradientCheck check_gradients(const std::function<Var(const std::vector<Var>&)>& function,
                              const std::vector<Shape>& shapes, const GradientCheckOptions& options = {});

}  // namespace chessrl
