#pragma once

namespace chessrl {

/// A compensated sum (Kahan). Compiled into the library, where `-ffast-math` cannot cancel the compensation.
class KahanSum {
public:
    void add(double term);
    [[nodiscard]] double value() const { return sum_; }

private:
    double sum_ = 0;
    double lost_ = 0;
};

/// Fixed polynomials that give the same bits on every platform, which libm does not promise.
namespace math {

/// Relative error below 3e-7. The argument is clamped to [-87, 88].
float exp(float x);
/// For positive, normal `x`.
float log(float x);
float tanh(float x);
float sigmoid(float x);
/// `base` must be positive.
float pow(float base, float exponent);

}  // namespace math
}  // namespace chessrl
