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
    std::string bucket_order{};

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

/// How a file of bullet's lays out the weights of a layer after the first. In the usual order, those into each output
/// of each bucket lie together. In the other, those from each input do, so that the bucket is the inner index.
enum class BucketOrder : std::uint8_t { outer, inner };

inline Setting bucket_order_setting(std::string& field, std::string_view help) {
    return {"bucket_order", field, {"outer", "inner"}, help};
}

/// The bytes of bullet's `quantised.bin`. Throws, with the reason, if that layout cannot hold the network.
std::string to_bullet(const NnueWeights& weights, BucketOrder order = BucketOrder::outer);

/// Reads a `quantised.bin`. The file holds neither its shape, its activations nor its scales, so `design` gives them.
/// With no hidden units there, their number follows from the file's size.
NnueWeights from_bullet(std::string_view bytes, NnueDesign design, BucketOrder order = BucketOrder::outer);
/// The order in which the output buckets of such a file agree best. A trained network's buckets weigh each unit much
/// alike. If neither is clearly better, it is the usual one.
BucketOrder likely_bucket_order(std::string_view bytes, const NnueDesign& design);

/// One C++17 header with the integers and an incremental evaluator, which needs only the standard library.
std::string to_header(const NnueWeights& weights, std::string_view name_space);

}  // namespace chessrl
