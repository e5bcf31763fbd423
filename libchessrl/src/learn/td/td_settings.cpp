#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/learn/detail/nnue_shape.hpp>
#include <chessrl/learn/td/detail/td_settings.hpp>
#include <chessrl/models/networks/detail/sparse_network.hpp>
#include <chessrl/models/nnue/detail/nnue.hpp>

#include "core/json.hpp"

namespace chessrl {

namespace {

/// About how many positions a run has played after these steps. It adds them up in at most a thousand stretches.
double positions_after(const TdSettings& settings, double steps) {
    constexpr double positions_per_game = 65;
    const double stretch = std::max(std::ceil(steps / 1000), 1.0);
    double positions = 0;
    for (int index = 0; index * stretch < steps; ++index)
        positions += std::min(stretch, steps - index * stretch) * static_cast<double>(settings.games_after(positions)) *
                     positions_per_game;
    return positions;
}

/// About how many positions of self-play a model is worth.
double experience_of(const Model& model) {
    // What two threads of td see in about a minute, and in about twenty.
    constexpr double modest = 1e6;
    constexpr double strong = 1e7;
    if (!is_trained(model)) return 0;
    // A run from a programmed network plays few games a step, so its rate must rise sooner.
    if (model.architecture == SparseNetwork::name) return modest / 10;
    const Json recipe = parse_json(model.recipe);
    const auto number = [&](const char* path) {
        const Json::json_pointer pointer(path);
        return recipe.contains(pointer) && recipe.at(pointer).is_number() ? recipe.at(pointer).get<double>() : 0.0;
    };
    const Json learner = recipe.contains("learner") ? recipe["learner"] : Json();
    if (learner == "td") {
        const TdSettings of_model{
            .games_per_step = static_cast<int>(std::clamp(number("/settings/games_per_step"), 1.0, 65536.0)),
            .schedule_scale = std::max(number("/settings/schedule_scale"), 1.0),
            .games_growth = std::clamp(number("/settings/games_growth"), 0.0, 1.0)};
        return std::clamp(number("/settings/head_start") + positions_after(of_model, number("/steps")), 0.0, 1e12);
    }
    // A network that copies an engine's scores may be far stronger than td's, and so may one that started from another.
    const bool is_imported = learner.is_null() && model.architecture == NnueWeights::architecture;
    return learner == "nnue" || is_imported || recipe.contains("init_sha256") ? strong : modest;
}

/// The patterns and mixing units that a model of td was still to get when its run ended.
SettingValues parts_to_come(const Model& model) {
    const NetworkDesign design = design_of(model);
    if (!design.relations || design.patterns || design.mixing_units > 0 || !is_trained(model)) return {};
    const Json recipe = parse_json(model.recipe);
    const Json settings = recipe.contains("settings") ? recipe["settings"] : Json();
    if (!settings.contains("lean_positions")) return {};
    SettingValues values;
    for (const char* name : {"patterns", "mixing_units"}) {
        if (settings.contains(name)) values.emplace_back(name, settings[name].dump());
    }
    return values;
}

}  // namespace

std::size_t TdSettings::games_after(double positions) const {
    constexpr float most_growth = 8;
    const float growth = std::min(power_schedule(1, schedule_scale, games_growth, positions), most_growth);
    return static_cast<std::size_t>(growth * static_cast<float>(games_per_step));
}

SettingValues TdSettings::of_network(const Model& model) {
    const NetworkDesign design = design_of(model);
    SettingValues values{{"relations", fmt::to_string(design.relations)}};
    // A programmed network can only be an init model, so the setting has no value for it.
    if (model.architecture != SparseNetwork::name) values.emplace_back("network", design.network);
    if (!design.widths.empty()) values.emplace_back("hidden", fmt::to_string(design.widths.back()));
    if (model.architecture == NnueWeights::architecture)
        values.emplace_back("tuple_phases", fmt::to_string(design.tuple_phases));
    if (!design.relations) return values;
    values.emplace_back("related_units", fmt::to_string(design.related_units));
    values.emplace_back("patterns", fmt::to_string(design.patterns));
    if (const std::optional<NnueDesign> nnue = nnue_design_of(model); nnue && nnue->picks_scales())
        values.emplace_back("mixing_units", fmt::to_string(design.mixing_units));
    return values;
}

void TdSettings::adopt(const Model& init) {
    const int pupils_width = hidden;
    assign(describe(), of_network(init));
    assign(describe(), parts_to_come(init));
    if (has_pupil()) hidden = pupils_width;
    head_start = experience_of(init);
    const std::optional<NnueDesign> nnue = nnue_design_of(init);
    if (!nnue || !nnue->can_double()) widening = 0;
    // Only with a linear path do the squares share weights, towards which their own can decay.
    if (!nnue || !nnue->linear_path) square_decay = 0;
    if (init.architecture == SparseNetwork::name) {
        // Small changes break a gate's logic, and each node of the search runs the whole network.
        lr = 1e-5;
        weight_decay = 0;
        games_per_step = 8;
    }
}

SettingList TdSettings::describe() {
    return around_shape_settings(
        {
            network_setting(network, "The network; it must read piece-squares"),
            {"hidden", hidden, 1, NnueDesign::max_hidden,
             "Hidden units for each side's view, at the start; more than an init model has widens it"},
            {"widening", widening, 0, 1e9,
             "The units double when the positions reach this times their square; 0 for never"},
            {"relations", relations,
             "The network also weighs attacks, mobility and pawn structure; only if the game counts any"},
            {"related_units", related_units, 0, NnueDesign::max_related_units,
             "Units for each side's view that read the relations, and finer ones; 0 leaves only their linear path"},
            {"patterns", patterns, "With relations, the network also looks up a few facts about each piece in tables"},
            {"mixing_units", mixing_units, 0, NnueDesign::max_mixing_units,
             "With relations, units that read the hidden and the related units together"},
            {"lean_positions", lean_positions, 0, 1e12,
             "The patterns and mixing units are added after this many positions, since they slow a short run down"},
            tuple_phases_setting(tuple_phases),
            {"seed", seed, "The source of all randomness"},
            {"chess960", chess960, "Start games from Chess960 positions"},
            {"games_per_step", games_per_step, 1, 65536, "Games played with one set of weights, at the start"},
            {"games_growth", games_growth, 0, 1, "The exponent by which the games of a step grow, up to eight times"},
            {"games_per_chunk", games_per_chunk, 1, 65536, "Games in one piece of parallel work"},
            {"opening_plies", opening_plies, 0, 100, "A game starts with this many random plies, and up to three more"},
            {"ending_share", ending_share, 0, 1,
             "The share of games that start from a random ending, in a game that has those"},
            {"ending_plies", ending_plies, 1, 10000, "Plies after which such a game ends at its last score"},
            {"ply_cap", ply_cap, 1, 10000, "Searched plies after which a game ends at its last score"},
            {"adjudication_score", adjudication_score, 1, 32000,
             "Seven games in eight end after six plies beyond this score"},
            {"draw_plies", draw_plies, 0, 10000,
             "Those games also end after this many level, reversible plies; 0 for never"},
            {"nodes", nodes, 1, 1e6, "The soft node limit of a move at the start"},
            {"nodes_growth", nodes_growth, 0, 1, "The exponent by which the node limit grows"},
            Setting("lambda", lambda, 0, 1, "0 learns from a position's own search, 1 from the game's result").live(),
            {"discount", discount, 0.5, 1,
             "A result counts this much less for each ply until it, so that a quick win is better"},
            {"reuse", reuse, 0.01, 1000, "Training samples drawn for each new position"},
            {"replay_share", replay_share, 0.01, 1, "The newest share of all positions that samples come from"},
            {"replay_limit", replay_limit, 1, 1'000'000'000, "The most positions kept for replay"},
            {"batch", batch, 1, 16384, "Samples in an update at the start"},
            {"batch_growth", batch_growth, 0, 1, "The exponent by which the batch grows, up to 16384"},
            {"shards", shards, 0, 256,
             "Pieces of parallel work in an update; 0 for as many as the batch has room for; with 1, the updates run "
             "beside "
             "the games"},
            Setting("lr", lr, 1e-9, 1, "Adam's learning rate at the start").live(),
            {"lr_decay", lr_decay, 0, 1, "The exponent by which the learning rate falls"},
            {"weight_decay", weight_decay, 0, 1, "Decoupled weight decay"},
            {"square_decay", square_decay, 0, 10,
             "Further decay of what single squares add to a piece's hidden weights"},
            {"square_decay_fall", square_decay_fall, 0, 1, "The exponent by which that decay falls"},
            {"averaging", averaging, 1, 1e6,
             "The model averages the weights over about the last 1/averaging of the updates"},
            {"schedule_scale", schedule_scale, 1, 1e12,
             "Schedules follow (1 + positions / schedule_scale) to their exponents"},
            {"head_start", head_start, 0, 1e12,
             "Positions that the schedules count as done; an init model sets it from its own training"},
            {"form",
             form,
             {"td", "plain"},
             "With plain, td's network teaches a plain one, which is the model; hidden and the settings below are for "
             "that one"},
            {"teaching", teaching, 1e-4, 100, "Samples that the plain network learns for each node of self-play"},
            {"score_scale", score_scale, 1, 16384,
             "Its score s stands for a chance to win of sigmoid(s / score_scale)"},
        },
        *this, {});
}

}  // namespace chessrl
