#pragma once

#include <chessrl/autodiff/ops.hpp>

#include <optional>

// The ops of GradGraph on batches of boards, which are [boards, ranks, files, channels] with up to 14 ranks and files.

namespace chessrl {

/// The `Plane`s that hold one channel of a board. Its cells are numbered along the ranks, with at least 8 to a rank.
constexpr std::size_t plane_words(std::size_t ranks, std::size_t files) {
    return (ranks * (files > board_side ? files : board_side) + board_cells - 1) / board_cells;
}

/// Copies in planes [boards, plane_words, channels], and spreads them over the boards' cells.
Var plane_input(GradGraph& graph, std::span<const Plane> planes, std::size_t channels, std::size_t ranks = board_side,
                std::size_t files = board_side);

/// What a fused op does last, in this order.
struct Epilogue {
    /// [channels].
    std::optional<Var> bias{};
    /// In the result's shape.
    std::optional<Var> residual{};
    bool relu = false;
    /// On a GPU, this lets a convolution leave its result packed for the next one. The floats at its `value` are then
    /// written only when another op checks it as an input.
    bool may_stay_packed = false;
};

/// The convolution with w [3, 3, inputs, outputs] over boards padded with zeros, or with w [1, 1, inputs, outputs].
Var convolve(const Var& x, const Var& w, const Epilogue& epilogue = {});

inline constexpr float normalisation_epsilon = 1e-5F;

struct Normalised {
    Var output;
    /// [2, channels]: this batch's means, then its variances, which divide by the number of cells. No gradient passes.
    Var moments;
};

/// Batch normalisation (Ioffe and Szegedy) by this batch's moments, times scale [channels]. x may also be
/// [rows, channels].
Normalised batch_norm(const Var& x, const Var& scale, const Epilogue& epilogue = {});
/// `batch_norm` of `convolve(x, w)`. On a GPU it is one node, which keeps its boards in the form that cuDNN reads.
Normalised convolve_normalised(const Var& x, const Var& w, const Var& scale, const Epilogue& epilogue = {});

/// For inference: changes a convolution's weights and the bias that follows its normalisation, so that the convolution
/// and the bias alone give what the normalisation by these moments did.
void fold_normalisation(std::span<float> weights, std::span<float> bias, std::span<const float> scale,
                        std::span<const float> moments);

/// [boards, channels]: each channel's mean over the board.
Var average_pool(const Var& x);

}  // namespace chessrl
