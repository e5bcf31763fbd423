#include <chessrl/chessrl.hpp>
#include <chessrl/models/board_evaluator.hpp>

#include "data_commands.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

void check_export_target(const std::filesystem::path& out, const std::filesystem::path& input, bool force) {
    refuse_input_as_output(out, {&input, 1});
    if (!force) refuse_taken_name(out);
}

Json design_json(const NnueDesign& design) {
    Json json{{"hidden", design.hidden}};
    if (design.picks_scales()) return json;
    json.update({{"king_buckets", design.king_buckets.table()},
                 {"output_buckets", design.output_buckets},
                 {"layers", design.layers},
                 {"activation", name_of(design.activation)},
                 {"layer_activation", name_of(design.layer_activation)},
                 {"qa", design.qa},
                 {"qb", design.qb},
                 {"scale", design.scale}});
    return json;
}

const char* activation_text(UnitActivation activation) {
    constexpr std::array texts{"squared clipped ReLU", "clipped ReLU", "pairwise products of clipped ReLUs"};
    return texts.at(static_cast<std::size_t>(activation));
}

/// What an engine must be compiled with.
std::string design_text(const NnueDesign& design) {
    std::string text = fmt::format("{} hidden units", design.hidden);
    if (design.related_units > 0) text += fmt::format(", {} related units", design.related_units);
    if (design.mixing_units > 0) text += fmt::format(", {} mixing units", design.mixing_units);
    if (design.patterns) text += ", patterns";
    if (design.linear_path) text += design.relations ? ", a linear path and relations" : " and a linear path";
    if (design.picks_scales()) return text;
    if (design.relations && !design.linear_path) text += ", relations";
    text += fmt::format(", {}", activation_text(design.activation));
    if (design.king_buckets.count() > 1) text += fmt::format(", {} king buckets", design.king_buckets.count());
    if (design.king_buckets.mirrored()) text += " with mirroring";
    if (design.output_buckets > 1) text += fmt::format(", {} output buckets", design.output_buckets);
    if (!design.layers.empty())
        text +=
            fmt::format(", {} later layers with {}", design.layers.size(), activation_text(design.layer_activation));
    return text + fmt::format(", QA {}, QB {}, scale {}", design.qa, design.qb, design.scale);
}

/// The score of the start position for White, perhaps without White's queen.
int start_score(const Model& model, bool with_queen) {
    BoardEvaluator evaluator(model);
    Chess::for_each_piece(Chess::start(), [&](Placed piece) {
        if (with_queen || piece.square != chess::d1) evaluator.add(piece);
    });
    return evaluator.score(white);
}

}  // namespace

void run_export(const CommonArguments& common, const ExportArguments& arguments) {
    const Model model = find_model(arguments.model);
    check_export_target(arguments.out, model.source, arguments.force);
    const auto [bytes, design, warning] = export_model(model, arguments.settings);
    StagedFile file(arguments.out);
    file.stream() << bytes;
    commit_output(file, arguments.out, arguments.force);
    if (!warning.empty()) print_note("warning: " + warning);

    Json json = design_json(design);
    json["bytes"] = bytes.size();
    print_result(common.json, json,
                 fmt::format("{}: {} bytes; {}", one_line(arguments.out.string()), bytes.size(), design_text(design)));
}

void run_import(const CommonArguments& common, const ImportArguments& arguments) {
    constexpr std::size_t max_bytes = std::size_t{1} << 29;  // beyond the largest design
    if (arguments.format != "bullet") fail("--format must be bullet, not {}", quote(arguments.format));
    check_export_target(arguments.out, arguments.file, arguments.force);
    const std::string bytes = read_file(arguments.file, max_bytes);
    NnueDesign design = arguments.design;
    if (arguments.mirror) design.king_buckets = design.king_buckets.with_mirroring();
    BucketOrder order = arguments.bucket_order == "inner" ? BucketOrder::inner : BucketOrder::outer;
    const NnueWeights weights = in_context(quote(arguments.file.string()), [&] {
        if (TensorFile::is_library_file(arguments.file)) fail("it is a model already");
        if (arguments.bucket_order.empty()) order = likely_bucket_order(bytes, design);
        return from_bullet(bytes, design, order);
    });
    if (arguments.bucket_order.empty() && order == BucketOrder::inner)
        print_note(
            "Its weights show that the output buckets are the inner index. --bucket-order outer overrules that.");
    const Model model = weights.model();
    model.save(arguments.out);

    // A wrong scale, activation or table of buckets cannot be seen in the file, but shows in its scores.
    Json json = design_json(weights.design);
    const int start = start_score(model, true);
    const int without_queen = start_score(model, false);
    json.update({{"bucket_order", order == BucketOrder::inner ? "inner" : "outer"},
                 {"start_score", start},
                 {"score_without_queen", without_queen}});
    print_result(
        common.json, json,
        fmt::format(
            "{}: {}\nIt scores the start position {:+}, and {:+} without White's queen. Your engine should agree.",
            one_line(arguments.out.string()), design_text(weights.design), start, without_queen));
}

}  // namespace chessrl::cli
