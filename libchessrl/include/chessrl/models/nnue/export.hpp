#pragma once

#include <chessrl/models/nnue/weights.hpp>

// Takes an `nnue` model to another engine, and brings one back. docs/export.md has the layouts and the arithmetic.

namespace chessrl {

/// The constants that an engine was compiled with. Those that are left empty stay as the model has them.
struct IntegerScales {
    std::optional<int> qa{};
    std::optional<int> qb{};
    std::optional<int> scale{};
};

/// The same network for other constants. Its scores stay the same but for rounding. Throws if a constant that is
/// given does not apply to the network.
NnueWeights rescaled(NnueWeights weights, const IntegerScales& scales);

/// The bytes of bullet's `quantised.bin`. Throws, with the reason, if that layout cannot hold the network.
std::string to_bullet(const NnueWeights& weights);

/// Reads a `quantised.bin` with squared clipped ReLU. The file holds neither its shape nor its scales, so `design`
/// gives them. With no hidden units there, their number follows from the file's size.
NnueWeights from_bullet(std::string_view bytes, NnueDesign design);

inline constexpr const char* default_header_namespace = "chessrl_nnue";

/// One C++17 header with the integers and an incremental evaluator, which needs only the standard library.
std::string to_header(const NnueWeights& weights, std::string_view name_space = default_header_namespace);

}  // namespace chessrl
