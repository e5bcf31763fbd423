#include <chessrl/learn/detail/td_lambda.hpp>

namespace chessrl {

std::vector<double> lambda_returns(std::span<const float> values, std::optional<float> result, double lambda,
                                   double discount) {
    std::vector<double> returns(values.size());
    if (values.empty()) return returns;
    double ahead = result.value_or(values.back());
    for (std::size_t ply = values.size(); ply-- > 0;)
        returns[ply] = ahead = (1 - lambda) * values[ply] + lambda * discount * ahead;
    return returns;
}

}  // namespace chessrl
