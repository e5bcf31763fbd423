#include <chessrl/autodiff/board_ops.hpp>

#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var layer_norm(const Var& x, const Var& scale, const Var& bias) {
    const bool has_rows = x.shape.rank() > 0 && x.size() > 0;
    require_fit("layer_norm", has_rows && scale.shape == Shape{x.shape.sizes().back()}, x, scale);
    require_fit("layer_norm", bias.shape == scale.shape, scale, bias);
    const std::size_t axis = x.shape.rank() - 1;
    const Var centred = x - mean(x, axis);
    const Var deviation = sqrt(mean(centred * centred, axis) + normalisation_epsilon);
    return centred / deviation * scale + bias;
}

}  // namespace chessrl
