#pragma once

#include <chessrl/models/detail/architectures.hpp>

// Two architectures with a trunk x of 3 x 3 convolutions on `planes`, and the same heads. Each cell has one vector as a
// move's start and one as its end, and each kind of move has a vector too, so only the legal moves are ever scored:
//
//     logit(move) = (policy.starts(x)[from] + policy.kinds[kind]) · policy.ends(x)[to]
//     value       = tanh(value.output(relu(value.hidden(mean over the cells of relu(value.cells(x))))))

namespace chessrl {

inline constexpr int max_conv_channels = 1024;
inline constexpr int max_residual_blocks = 64;

/// `resnet`: a stem and the design's residual blocks (He et al.), with batch normalisation, all of its last width.
Architecture resnet_architecture();
/// `cnn`: a plain convolution for each width. A single width w stands for two, of w / 2 and w.
Architecture cnn_architecture();

}  // namespace chessrl
