#pragma once

#include <chessrl/autodiff/ops.hpp>

#include <optional>

// The ops of GradGraph on batches of boards, which are [boards, 8, 8, channels].

namespace chessrl {

/// Copies in each board's `channels` planes, and spreads them over its cells.
Var plane_input(GradGraph& graph, std::span<const Plane> planes, std::size_t channels);

/// What a fused op does last, in this order.
struct Finish {
    /// [channels].
    std::optional<Var> bias{};
    /// In the result's shape.
    std::optional<Var> residual{};
    bool relu = false;
};

/// The convolution with w [3, 3, inputs, outputs] over boards padded with zeros, or with w [1, 1, inputs, outputs].
Var convolve(const Var& x, const Var& w, const Finish& finish = {});

inline constexpr float normalisation_epsilon = 1e-5F;

struct Normalised {
    Var output;
    /// [2, channels]: this batch's means, then its variances, which divide by the number of cells. No gradient passes.
    Var moments;
};

/// Batch normalisation (Ioffe and Szegedy) by this batch's moments, times scale [channels].
Normalised batch_norm(const Var& x, const Var& scale, const Finish& finish = {});

/// For inference: changes a convolution's weights and the bias that follows its normalisation, so that the convolution
/// and the bias alone give what the normalisation by these moments did.
void fold_normalisation(std::span<float> weights, std::span<float> bias, std::span<const float> scale,
                        std::span<const float> moments);

/// [boards, channels]: each channel's mean over the board.
Var average_pool(const Var& x);

}  // namespace chessrl
