#include <chessrl/data/detail/views.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/learn/detail/nnue_shape.hpp>
#include <chessrl/learn/nnue/detail/nnue_settings.hpp>

namespace chessrl {

NnueSettings NnueSettings::preset(std::string_view name) {
    if (name == "default") return {};
    NnueSettings settings{.form = "plain", .hidden = 256, .relations = false, .score_scale = 400, .clip = plain_clip};
    if (name == "buckets") {
        // The king's first rank in two halves, its second rank, and the rest, each mirrored.
        settings.king_buckets = {0, 0, 1, 1, 2, 2, 2, 2};
        settings.king_buckets.resize(32, 3);
        settings.output_buckets = 8;
    } else if (name == "layers") {
        settings.layers = {16, 32};
    } else if (name != "plain") {
        fail("nnue has no preset {}", name);
    }
    return settings;
}

/// Each shard costs the card a launch of every kernel, and a few threads are enough to encode the positions.
void NnueSettings::size_for_gpu(std::string_view /*preset*/) { shards = 4; }

/// A teacher's scores have no noise that a large batch would have to average out, and its extreme ones are worth
/// learning.
void NnueSettings::suit_teacher() {
    loss = "cross-entropy";
    batch = 8192;
    schedule_steps = 4000;
}

SettingValues NnueSettings::of_network(const Model& model) {
    const NetworkDesign design = design_of(model);
    SettingValues values{{"network", design.network}};
    if (!design.widths.empty()) values.emplace_back("hidden", fmt::to_string(design.widths.back()));
    const std::optional<NnueDesign> own = nnue_design_of(model);
    if (!own) return values;
    values.emplace_back("form", own->linear_path ? "td" : "plain");
    values.emplace_back("tuple_phases", fmt::to_string(own->tuple_phases));
    values.emplace_back("relations", fmt::to_string(own->relations));
    values.emplace_back("king_buckets", own->king_buckets.empty() ? "0" : list_text(own->king_buckets.table()));
    values.emplace_back("activation", name_of(own->activation));
    values.emplace_back("layer_activation", name_of(own->layer_activation));
    values.emplace_back("output_buckets", fmt::to_string(own->output_buckets));
    values.emplace_back("layers", own->layers.empty() ? "0" : list_text(own->layers));
    return values;
}

void NnueSettings::adopt(const Model& init) {
    assign(describe(), of_network(init));
    lr = 1e-4;
    warmup = 100;
    weight_decay = 0.01;
    if (init.architecture != NnueWeights::architecture) return;
    const NnueDesign own = NnueDesign::of(init);
    score_scale = own.score_scale();

    // Clipping must not change weights that the model has already.
    clip = own.is_plain() ? plain_clip : 0;
    for (const auto& [name, tensor] : init.file.tensors) {
        if (!own.is_plain() || tensor.type != "F32" || name.starts_with("state.")) continue;
        for (const float weight : init.file.get<float>(name, tensor.shape)) {
            if (std::abs(weight) > static_cast<float>(clip)) clip = std::ceil(std::abs(weight));
        }
    }
}

NnueDesign NnueSettings::design() const {
    return with_shape({.relations = relations,
                       .linear_path = form != "plain",
                       .tuple_phases = static_cast<std::size_t>(std::max(tuple_phases, 0))},
                      *this);
}

SettingList NnueSettings::describe() {
    return around_shape_settings(
        {
            network_setting(network, "The network; it must read piece-squares"),
            {"form",
             form,
             {"td", "plain"},
             "td's has a linear path and plays best here; plain has none, and takes the preset plain, which other "
             "engines load"},
            {"hidden", hidden, 1, NnueDesign::max_hidden,
             "Hidden units for each side's view; more than an init model has widens it"},
            {"relations", relations, "It also weighs attacks, mobility and pawn structure"},
            tuple_phases_setting(tuple_phases),
        },
        *this,
        {
            {"seed", seed, "The source of all randomness"},
            {"teacher_nodes", teacher_nodes, 0, 1'000'000'000,
             "Nodes that a teacher searches for each label; 0 for its static score"},
            {"format",
             format,
             {"auto", "txt", "bf", "vf", "binpack", "pgn"},
             "The format of the files whose endings name none, or else of all"},
            {"view",
             view,
             {Views::names.begin(), Views::names.end()},
             "Whose view the scores and results of text or PGN have"},
            {"skip_checks", skip_checks, "Leave out positions in check"},
            {"skip_captures", skip_captures,
             "Leave out positions whose move is a capture, or with no move, where a capture wins material"},
            {"min_ply", min_ply, 0, 10000, "Leave out positions before this ply"},
            {"max_score", max_score, 0, 32767, "Leave out positions whose score is beyond this; 0 for none"},
            {"prefiltered", prefiltered,
             "Files with no moves or no plies are filtered already, so skip_captures and min_ply pass them"},
            {"shuffle_buffer", shuffle_buffer, 1024, 1 << 30,
             "Positions that are shuffled in memory at once, at 32 bytes each in chess"},
            {"score_scale", score_scale, 1, 16384, "A score s stands for a chance to win of sigmoid(s / score_scale)"},
            Setting(
                "wdl", wdl, -1, 1,
                "The share of the game's result in the target, with the rest for the score; -1 picks it by the amount "
                "of data")
                .live(),
            {"final_wdl", final_wdl, -1, 1,
             "wdl moves in a straight line to this over schedule_steps; -1 keeps it as it is"},
            {"loss", loss, {"squared", "cross-entropy"}, "How the network's chance to win is compared with the target"},
            Setting("epochs", epochs, 0, 1'000'000, "Passes over the positions, after which the run ends; 0 for no end")
                .budget(),
            {"batch", batch, 1, 1 << 20, "Positions in an update, which is one step"},
            {"shards", shards, 1, 256, "Pieces of parallel work in an update, and so the most threads that it can use"},
            Setting("lr", lr, 1e-9, 1, "Adam's learning rate at the start").live(),
            {"lr_schedule",
             lr_schedule,
             {"power", "linear", "exponential"},
             "power is lr / sqrt(1 + step / schedule_steps); the others reach final_lr after schedule_steps"},
            {"final_lr", final_lr, 0, 1, "The last rate of a linear or exponential schedule"},
            {"schedule_steps", schedule_steps, 1, 2'000'000'000, "The length of the schedules"},
            warmup_setting(warmup),
            {"weight_decay", weight_decay, -1, 10, "Decoupled weight decay; -1 picks it by the amount of data"},
            {"clip", clip, 0, 1e6,
             "Every weight is held within plus and minus this, so that it fits its integer; 0 for no limit"},
            {"averaging", averaging, 0, 1e6,
             "The model averages the weights over about the last 1/averaging of the steps; below 1, none"},
            {"validate_every", validate_every, 1, 1'000'000'000,
             "Steps between validations; with keep best, at most three epochs"},
            {"validation_positions", validation_positions, 0, 1 << 24,
             "Positions that are set aside for validation, and at most a tenth of all"},
            {"keep",
             keep,
             {"best", "last"},
             "Whether the model has the weights with the lowest validation loss, or the last"},
        });
}

}  // namespace chessrl
