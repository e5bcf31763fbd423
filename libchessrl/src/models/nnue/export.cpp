#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/models/nnue/detail/export.hpp>
#include <chessrl/models/nnue/detail/integer_nnue.hpp>

namespace chessrl {
namespace {

NnueWeights rescaled(NnueWeights weights, const ExportSettings& settings) {
    if (settings.qa == 0 && settings.qb == 0 && settings.scale == 0) return weights;
    NnueDesign& design = weights.design;
    if (design.picks_scales()) fail("qa, qb and scale do not apply to this model, which picks its own scales");
    if (settings.scale != 0 && !design.is_plain()) fail("scale applies only to a plain network");
    if (settings.qb != 0 && !design.layers.empty() && settings.format != "bullet")
        fail("qb does not apply to the header of a network with later layers");
    const double old_scale = design.scale;
    if (settings.qa != 0) design.qa = settings.qa;
    if (settings.qb != 0) design.qb = settings.qb;
    if (settings.scale != 0) design.scale = settings.scale;
    design.check();
    for (std::vector<float>* values : {&weights.dense.back().weight, &weights.dense.back().bias}) {
        for (float& value : *values) value = static_cast<float>(value * old_scale / design.scale);
    }
    return weights;
}

/// Many engines multiply a unit by its output weight in 16 bits, which bullet's layout does not promise to allow.
std::string warning_of_wide_products(const NnueWeights& weights) {
    if (!weights.design.layers.empty() || weights.design.activation == UnitActivation::crelu) return {};
    const IntegerNnue network(weights);
    const auto [lowest, highest] = std::ranges::minmax(network.dense[0].weight);
    const int largest = std::max(-lowest, +highest);
    if (largest * network.one <= INT16_MAX) return {};
    return fmt::format(
        "an output weight of {} times QA passes 16 bits. If your engine takes that product in 16 bits, export with a "
        "lower --qb or a higher --scale",
        largest);
}

}  // namespace

SettingList ExportSettings::describe() {
    return {
        {"format", format, {"bullet", "header"}, "bullet for its quantised.bin, or header for C++ with an evaluator"},
        {"qa", qa, 1, 16384, "Your engine's scale of the first layer (default: the model's)"},
        {"qb", qb, 1, 16384, "Its scale of the output's weights"},
        {"scale", scale, 1, 16384, "Its score of an output of 1"},
        Setting("namespace", name_space, {}, "The header's namespace (default chessrl_nnue)")
            .parsed_by([](std::string_view name) { return std::string(name); }, "NAME"),
        bucket_order_setting(
            bucket_order,
            "outer (default) keeps the weights of each output bucket together, and inner those of each unit")};
}

ExportedModel export_model(const Model& model, const ExportSettings& settings) {
    const bool as_bullet = settings.format == "bullet";
    if (!as_bullet && settings.format != "header")
        fail("the format must be bullet or header, not {}", quote(settings.format));
    if (as_bullet && !settings.name_space.empty()) fail("--namespace applies only to --format header");
    if (!as_bullet && !settings.bucket_order.empty()) fail("--bucket-order applies only to --format bullet");
    if (model.architecture != NnueWeights::architecture)
        fail("only an nnue model can be exported, such as td and nnue train; this one is {}",
             quote(model.architecture));

    const NnueWeights weights = rescaled(NnueWeights(GameEncodings::of(model).pieces, model), settings);
    const BucketOrder order = settings.bucket_order == "inner" ? BucketOrder::inner : BucketOrder::outer;
    if (as_bullet) return {to_bullet(weights, order), weights.design, warning_of_wide_products(weights)};
    return {to_header(weights, settings.name_space.empty() ? "chessrl_nnue" : settings.name_space), weights.design};
}

}  // namespace chessrl
