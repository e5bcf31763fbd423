#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/core/detail/math.hpp>

namespace chessrl {

float power_schedule(double start, double scale, double exponent, double progress) {
    return static_cast<float>(start) *
           math::pow(static_cast<float>(1 + progress / scale), static_cast<float>(exponent));
}

float linear_schedule(double start, double end, double length, double progress) {
    return static_cast<float>(progress >= length ? end : start + (end - start) * (progress / length));
}

}  // namespace chessrl
