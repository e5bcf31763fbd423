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

namespace {

#if defined(__x86_64__)
template <float (*Polynomial)(float)>
[[gnu::target("fma"), gnu::noinline]] CHESSRL_FLATTEN float with_fma(float x) {
    return Polynomial(x);
}
#endif

/// Baseline x86-64 makes a call for each fused multiply-add. The instruction gives the same bits several times as fast,
/// which counts in a tree search.
template <float (*Polynomial)(float)>
float quickly(float x) {
#if defined(__x86_64__)
    if (active_simd() != Simd::scalar) return with_fma<Polynomial>(x);
#endif
    return Polynomial(x);
}

}  // namespace

float exp(float x) { return quickly<polynomials::exp<ScalarLanes>>(x); }
float log(float x) { return quickly<polynomials::log<ScalarLanes>>(x); }
float tanh(float x) { return polynomials::tanh<ScalarLanes>(x); }
float sigmoid(float x) { return polynomials::sigmoid<ScalarLanes>(x); }
float pow(float base, float exponent) { return exp(exponent * log(base)); }

}  // namespace math
}  // namespace chessrl
