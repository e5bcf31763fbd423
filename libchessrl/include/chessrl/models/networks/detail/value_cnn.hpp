#pragma once

#include <chessrl/models/detail/architectures.hpp>

namespace chessrl {

inline constexpr int max_value_cnn_width = 1024;

/// `value-cnn`: 3 x 3 convolutions with ReLUs on `piece-planes`, one for each of the design's widths but the last. The
/// last width is that of the hidden layer, and a single width serves for both.
///
///     White's logit = output(relu(hidden(mean over the cells of the last convolution)))
Architecture value_cnn_architecture();

}  // namespace chessrl
