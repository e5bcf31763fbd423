#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/nnue/detail/weights.hpp>

// Takes an `nnue` model to another engine, and brings one back. docs/export.md has the layouts and the arithmetic.

namespace chessrl {

struct ExportFormat {
    const char* name;
    /// Of its files.
    const char* ending;
};

inline constexpr std::array<ExportFormat, 2> export_formats{{{"header", "hpp"}, {"bullet", "bin"}}};

/// `describe` gives each field's meaning and range. Zero or an empty text leaves the choice to the model.
struct ExportSettings {
    std::string format{};
    int qa = 0;
    int qb = 0;
    int scale = 0;
    std::string name_space{};

    SettingList describe();
};

struct ExportedModel {
    std::string bytes;
    /// What an engine must be compiled with.
    NnueDesign design;
    /// Empty unless there is something that the engine's author must check.
    std::string warning{};
};

/// The file for another engine. Other constants than the model's change its scores only by rounding. Throws, with the
/// reason, if the format cannot hold the model or a setting does not apply to it.
ExportedModel export_model(const Model& model, const ExportSettings& settings);

/// The bytes of bullet's `quantised.bin`. Throws, with the reason, if that layout cannot hold the network.
std::string to_bullet(const NnueWeights& weights);

/// Reads a `quantised.bin` with squared clipped ReLU. The file holds neither its shape nor its scales, so `design`
/// gives them. With no hidden units there, their number follows from the file's size.
NnueWeights from_bullet(std::string_view bytes, NnueDesign design);

/// One C++17 header with the integers and an incremental evaluator, which needs only the standard library.
std::string to_header(const NnueWeights& weights, std::string_view name_space);

}  // namespace chessrl
