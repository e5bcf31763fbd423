#pragma once

#include <chessrl/core/settings.hpp>
#include <chessrl/models/nnue/detail/weights.hpp>

// The settings for the shapes that engines' networks have, which `td` and `nnue` share.

namespace chessrl {

/// With the usual scales, weights within this fit the integers that engines use: 1.98 × 64 is below 127.
inline constexpr double plain_clip = 1.98;

/// `before`, then these settings, and then `after`.
SettingList around_shape_settings(SettingList before, auto& settings, const SettingList& after) {
    const SettingList shape{
        {"activation",
         settings.activation,
         {activation_names.begin(), activation_names.end()},
         "Of the first layer: the squared clipped ReLU, the clipped ReLU, or products of pairs of clipped ReLUs"},
        {"mirror", settings.mirror, "A side sees the board mirrored while its king is on files e to h"},
        {"king_buckets", settings.king_buckets, 0, KingBuckets::max_count - 1,
         "The bucket of each of the king's 64 squares, or of 32 for a mirrored board; 0 for none"},
        {"output_buckets", settings.output_buckets, 1, max_output_buckets,
         "Sets of weights after the first layer, picked by the number of pieces"},
        {"layers", settings.layers, 0, NnueDesign::max_layer_width,
         "The widths of small layers after the first; 0 for none"},
        {"layer_activation", settings.layer_activation, {"crelu", "screlu"}, "The activation of those layers"}};
    for (const SettingList* part : {&shape, &after}) before.insert(before.end(), part->begin(), part->end());
    return before;
}

KingBuckets king_buckets_of(const auto& settings) {
    const KingBuckets buckets(settings.king_buckets);
    return settings.mirror ? buckets.with_mirroring() : buckets;
}

/// The design with the width, the shape and the scale that the settings ask for. Throws if they contradict each other.
NnueDesign with_shape(NnueDesign design, const auto& settings) {
    design.hidden = settings.hidden;
    design.activation = parse_activation(settings.activation);
    design.king_buckets = king_buckets_of(settings);
    design.output_buckets = settings.output_buckets;
    if (settings.layers != std::vector{0}) design.layers = settings.layers;
    design.layer_activation = parse_activation(settings.layer_activation);
    design.scale = settings.score_scale;
    design.check();
    return design;
}

}  // namespace chessrl
