#include <chessrl/core/detail/math.hpp>

#include "core/polynomials.hpp"
#include "core/scalar_lanes.hpp"

namespace chessrl {

void KahanSum::add(double term) {
    const double corrected = term - lost_;
    const double sum = sum_ + corrected;
    lost_ = (sum - sum_) - corrected;
    sum_ = sum;
}

namespace math {

float exp(float x) { return polynomials::exp<ScalarLanes>(x); }
float log(float x) { return polynomials::log<ScalarLanes>(x); }
float tanh(float x) { return polynomials::tanh<ScalarLanes>(x); }
float sigmoid(float x) { return polynomials::sigmoid<ScalarLanes>(x); }
float pow(float base, float exponent) { return exp(exponent * log(base)); }

}  // namespace math
}  // namespace chessrl
